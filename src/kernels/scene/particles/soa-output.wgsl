// Writes particles as all the positions, and then all the velocities.

#expect particleCount

var<storage, read_write> stepped: array<vec2f>;

fn storeParticle(i: u32, position: vec2f, velocity: vec2f) {
  stepped[i] = position;
  stepped[particleCount + i] = velocity;
}
