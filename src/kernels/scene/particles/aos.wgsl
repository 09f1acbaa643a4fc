// An array of structs: a particle's position and velocity lie side by side.

var<storage, read> particles: array<vec4f>;
var<uniform> particleCount: u32;

fn positionOf(i: u32) -> vec2f {
  return particles[i].xy;
}

fn particleAt(i: u32) -> vec4f {
  return particles[i];
}
