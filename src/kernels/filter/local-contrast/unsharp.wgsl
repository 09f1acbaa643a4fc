var<uniform> strength: f32;

fn apply(blurred: vec4f, position: vec2i) -> vec4f {
  let color = originalPixel(position);
  return vec4f(color.rgb + strength * (color.rgb - blurred.rgb), color.a);
}
