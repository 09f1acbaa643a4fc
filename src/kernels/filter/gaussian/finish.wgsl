// What becomes of a blurred pixel: it is the result, or an unsharp mask moves the source's pixel away from it.

#import sourcePixel from kernel-kit/image/input as source
#expect SHARPENS

var<uniform> amount: f32;

fn finish(blurred: vec4f, position: vec2i) -> vec4f {
  if (!SHARPENS) {
    return blurred;
  }
  let color = sourcePixel(position);
  return vec4f(color.rgb + amount * (color.rgb - blurred.rgb), color.a);
}
