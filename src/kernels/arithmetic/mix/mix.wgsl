// Fades towards another image.

#import otherPixel from kernel-kit/image/input as other
#import mixed from ./mixed

var<uniform> amount: f32;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  return mixed(color, otherPixel(position), amount);
}
