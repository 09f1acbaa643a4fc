// White where luma is above the bar, and black elsewhere.

#import lumaOf from kernel-kit/color/luma

var<uniform> bar: f32;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  return vec4f(vec3f(f32(lumaOf(color.rgb) > bar)), color.a);
}
