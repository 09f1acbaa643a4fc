// A colour or its luma, opaque, with 0 for what is not finite.

#import grayOf from kernel-kit/color/luma
#import areFinite from kernel-kit/math/finite

var<uniform> ofLuma: u32;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let finite = select(vec4f(), color, areFinite(color)).rgb;
  return vec4f(select(finite, vec3f(grayOf(finite)), ofLuma != 0), 1);
}
