// The two measures of a colour's brightness, in 0..1.

#import lumaOf from kernel-kit/color/luma

fn unitLuma(color: vec3f) -> f32 {
  return saturate(lumaOf(color));
}

fn unitDarkest(color: vec3f) -> f32 {
  return saturate(min(min(color.r, color.g), color.b));
}

// A pixel that is not finite becomes transparent, so that it spoils no sum. A compiler may take every float for finite,
// so the test is on the bits.
fn finiteOrClear(color: vec4f) -> vec4f {
  const EXPONENT = vec4u(0x7f800000);
  return select(color, vec4f(), any((bitcast<vec4u>(color) & EXPONENT) == EXPONENT));
}
