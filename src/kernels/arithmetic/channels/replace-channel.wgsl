// Replaces one channel with another image's grey.

#import grayOf from kernel-kit/color/luma
#import otherPixel from kernel-kit/image/input as other

var<uniform> channel: u32;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  return select(color, vec4f(grayOf(otherPixel(position).rgb)), vec4u(0, 1, 2, 3) == vec4u(channel));
}
