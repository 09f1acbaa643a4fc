// From a window's covariance with the guide to its line's slope. Rounding can leave a variance a little under 0.

#import variancePixel from kernel-kit/image/input as variance

var<uniform> epsilon: f32;

fn apply(covariance: vec4f, position: vec2i) -> vec4f {
  return vec4f(covariance.rgb / (max(variancePixel(position).r, 0) + epsilon), 1);
}
