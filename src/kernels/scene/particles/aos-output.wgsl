// Writes each particle's position and velocity side by side.

var<storage, read_write> stepped: array<vec4f>;

fn storeParticle(i: u32, position: vec2f, velocity: vec2f) {
  stepped[i] = vec4f(position, velocity);
}
