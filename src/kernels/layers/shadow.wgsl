// Makes a shadow of a grey, which says how much of the light is kept off each pixel.

var<uniform> tint: vec4f;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  return vec4f(tint.rgb, tint.a * saturate(color.r));
}
