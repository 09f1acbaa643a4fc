// Scales and shifts red, green and blue alike.

var<uniform> scale: f32;
var<uniform> offset: f32;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  return vec4f(color.rgb * scale + offset, color.a);
}
