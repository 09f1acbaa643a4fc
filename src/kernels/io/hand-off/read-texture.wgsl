// Copies a texture into an image.

#import toEncoded from kernel-kit/color/srgb
#import main from kernel-kit/image/each-pixel
#import resultView from kernel-kit/image/output as result
#expect SRGB

var texture: texture_2d<f32>;

fn pixelAt(position: vec2i) -> vec4f {
  let color = textureLoad(texture, min(position, resultView.size - 1), 0);
  // The hardware decodes an sRGB texture to linear light, and images hold the encoded values.
  return vec4f(select(color.rgb, toEncoded(color.rgb), SRGB), color.a);
}
