// The quantiser's view of a pixel: a point of whole numbers, whose colour is weighted by its alpha.

#import OPAQUE_ALPHA from abi
#expect SOLID

// With SOLID, a pixel is opaque from half its alpha up, and otherwise clear.
fn isClear(word: u32) -> bool {
  return word >> 24 < select(1u, 128u, SOLID);
}

fn pointOf(word: u32) -> vec4i {
  let levels = vec4i((vec4u(word) >> vec4u(0, 8, 16, 24)) & vec4u(255));
  if (SOLID || levels.a == 255) {
    return vec4i(levels.rgb, OPAQUE_ALPHA);
  }
  return vec4i((levels.rgb * levels.a + 127) / 255, levels.a);
}
