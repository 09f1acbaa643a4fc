// For medians of u8 that find one byte at a time. A thread owns one word of each row of the result, whose bytes take
// turns from the lowest up: a pixel's channels, or four greys.

#import View from kernel-kit/image/pixels
#expect IS_GRAY, OPAQUE

var<storage, read_write> result: array<u32>;
var<uniform> resultView: View;

const SKIPS_ALPHA = OPAQUE && !IS_GRAY;
// The bytes to find are at each multiple of 8 below this.
const SHIFTS = select(32u, 24u, SKIPS_ALPHA);

// A place is counted in words across and rows down.
fn isInResult(place: vec2u) -> bool {
  return all(vec2u(columnOf(place.x, 0), place.y) < vec2u(resultView.size));
}

fn columnOf(word: u32, shift: u32) -> u32 {
  return select(word, 4 * word + shift / 8, IS_GRAY);
}

fn storeByte(place: vec2u, shift: u32, byte: u32) {
  let index = place.y * select(4u, 1u, IS_GRAY) * resultView.pitch + place.x;
  var others = select(0, 0xff000000u, SKIPS_ALPHA);
  if (shift > 0) {
    others = result[index];
  }
  result[index] = others | (byte << shift);
}
