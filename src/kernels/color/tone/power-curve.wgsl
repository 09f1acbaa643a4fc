// Raises each channel, less its black and scaled, to a power.

var<uniform> black: f32;
var<uniform> scale: f32;
// A base up to this counts as 0.
var<uniform> leastBase: f32;
var<uniform> exponent: f32;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let base = (color.rgb - black) * scale;
  return vec4f(select(vec3f(), pow(base, vec3f(exponent)), base > vec3f(leastBase)), color.a);
}
