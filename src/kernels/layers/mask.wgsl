// Multiplies alpha by a mask's luma and alpha.

#import lumaOf from kernel-kit/color/luma
#import maskPixel from kernel-kit/image/input as mask

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let cover = maskPixel(position);
  return vec4f(color.rgb, color.a * lumaOf(cover.rgb) * cover.a);
}
