// A struct of arrays: all the positions, then all the velocities. A pass that wants only positions reads half as much.

var<storage, read> particles: array<vec2f>;
var<uniform> particleCount: u32;

fn positionOf(i: u32) -> vec2f {
  return particles[i];
}

fn particleAt(i: u32) -> vec4f {
  return vec4f(particles[i], particles[particleCount + i]);
}
