// The two measures of a colour's brightness, in 0..1.

#import lumaOf from kernel-kit/color/luma
#import areFinite from kernel-kit/math/finite

fn unitLuma(color: vec3f) -> f32 {
  return saturate(lumaOf(color));
}

fn unitDarkest(color: vec3f) -> f32 {
  return saturate(min(min(color.r, color.g), color.b));
}

// A pixel that is not finite becomes transparent, so that it spoils no sum.
fn finiteOrClear(color: vec4f) -> vec4f {
  return select(vec4f(), color, all(areFinite(color)));
}
