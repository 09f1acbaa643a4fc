// Saturates each colour by as much as it has room for.

#import chromaOf from kernel-kit/color/channels
#import lumaOf from kernel-kit/color/luma

var<uniform> amount: f32;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let boost = amount * saturate(1 - chromaOf(color.rgb));
  return vec4f(color.rgb + (color.rgb - lumaOf(color.rgb)) * boost, color.a);
}
