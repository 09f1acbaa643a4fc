// Finishes a mean as a threshold: white where the original's luma is above the mean, and black elsewhere.

#import lumaOf from kernel-kit/color/luma
#import originalPixel from kernel-kit/image/input as original

// How far below the mean a pixel may be, and still count as above it.
var<uniform> offset: f32;

fn finish(mean: vec4f, position: vec2i) -> vec4f {
  let color = originalPixel(position);
  return vec4f(vec3f(f32(lumaOf(color.rgb) - mean.r > -offset)), color.a);
}
