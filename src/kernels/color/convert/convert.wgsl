// The run's load and store do the converting.
fn apply(color: vec4f, position: vec2i) -> vec4f {
  return color;
}
