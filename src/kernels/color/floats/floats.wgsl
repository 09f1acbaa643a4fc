// A colour or its luma, opaque, with 0 for what is not finite.

#import grayOf from kernel-kit/color/luma

var<uniform> ofLuma: u32;

// A compiler may take every float for finite, so the test is on the bits.
const EXPONENT = vec3u(0x7f800000);

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let finite = select(color.rgb, vec3f(), (bitcast<vec3u>(color.rgb) & EXPONENT) == EXPONENT);
  return vec4f(select(finite, vec3f(grayOf(finite)), ofLuma != 0), 1);
}
