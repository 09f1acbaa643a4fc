// Takes away the product of two other images. It makes a covariance from means, and an intercept from a slope.

#import firstPixel from kernel-kit/image/input as first
#import secondPixel from kernel-kit/image/input as second

fn apply(color: vec4f, position: vec2i) -> vec4f {
  return vec4f(color.rgb - firstPixel(position).rgb * secondPixel(position).rgb, 1);
}
