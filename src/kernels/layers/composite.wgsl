// Blends a layer with the image, and lays the result over it.

#import layerPixel from kernel-kit/image/input as layer
#import blend from ./blend
#import over from ./over

var<uniform> corner: vec2i;
var<uniform> blendMode: i32;
var<uniform> opacity: f32;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let top = layerPixel(position - corner);
  // The layer blends only as far as there is something under it.
  let blended = mix(top.rgb, blend(color.rgb, top.rgb, blendMode), color.a);
  return over(vec4f(blended, saturate(top.a) * opacity), color);
}
