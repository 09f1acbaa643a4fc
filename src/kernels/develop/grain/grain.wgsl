// Shifts tones by noise, which is interpolated between the points of a lattice.

#import shiftTones from ../shift-tones

var<uniform> seed: u32;
var<uniform> pointsPerPixel: f32;
var<uniform> strength: f32;

// Chris Wellons's lowbias32.
fn hashed(word: u32) -> u32 {
  let first = (word ^ (word >> 16)) * 0x7feb352d;
  let second = (first ^ (first >> 15)) * 0x846ca68b;
  return second ^ (second >> 16);
}

// The sum of four random bytes, which is nearly normal, scaled to a deviation of 1.
fn noiseAt(row: u32, column: u32) -> f32 {
  let word = hashed(row + column);
  let pairs = (word & 0x00ff00ff) + ((word >> 8) & 0x00ff00ff);
  return (f32((pairs & 0xffff) + (pairs >> 16)) - 510) / 147.8;
}

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let place = (vec2f(position) + 0.5) * pointsPerPixel + 0.5;
  let point = vec2u(place);
  let far = place - vec2f(point);
  let near = 1 - far;
  let top = hashed(hashed(seed) + point.y);
  let bottom = hashed(hashed(seed) + point.y + 1);
  let noise = vec4f(noiseAt(top, point.x), noiseAt(top, point.x + 1), noiseAt(bottom, point.x), noiseAt(bottom, point.x + 1));
  // Weights of unit length keep the deviation even. With a sum of 1 it would dip between points, and show the lattice.
  let weights = normalize(vec4f(near.x * near.y, far.x * near.y, near.x * far.y, far.x * far.y));
  return vec4f(shiftTones(color.rgb, strength * dot(weights, noise)), color.a);
}
