// Draws an image on a texture of its size.

#import toLinear from kernel-kit/color/srgb
#import corner from kernel-kit/image/cover
#import sourcePixel from kernel-kit/image/input as source
#expect SRGB

@fragment
fn main(@builtin(position) fragment: vec4f) -> @location(0) vec4f {
  let color = sourcePixel(vec2i(fragment.xy));
  // The hardware encodes what is drawn on an sRGB texture.
  return vec4f(select(color.rgb, toLinear(color.rgb), SRGB), color.a);
}
