// Moves a colour away from a blur that has been stored.

#import blurredPixel from kernel-kit/image/input as blurred

var<uniform> amount: f32;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  return vec4f(color.rgb + amount * (color.rgb - blurredPixel(position).rgb), color.a);
}
