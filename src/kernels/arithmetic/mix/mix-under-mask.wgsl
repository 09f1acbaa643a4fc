// Fades towards another image, as far as a mask's luma and alpha allow.

#import grayOf from kernel-kit/color/luma
#import maskPixel from kernel-kit/image/input as mask
#import otherPixel from kernel-kit/image/input as other
#import mixed from ./mixed

var<uniform> amount: f32;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let cover = maskPixel(position);
  return mixed(color, otherPixel(position), amount * grayOf(cover.rgb) * cover.a);
}
