// Finds the shorter of two arrays' lengths, and notes it if they differ.

var<storage, read> firstLength: u32;
var<storage, read> secondLength: u32;
var<storage, read> firstPairing: vec2u;
var<storage, read> secondPairing: vec2u;
var<storage, read_write> shorter: u32;
var<storage, read_write> pairing: vec2u;

@compute @workgroup_size(1)
fn main() {
  shorter = min(firstLength, secondLength);
  // The earliest mistake is the one to report.
  let later = select(vec2u(firstLength, secondLength), secondPairing, secondPairing.x != secondPairing.y);
  pairing = select(later, firstPairing, firstPairing.x != firstPairing.y);
}
