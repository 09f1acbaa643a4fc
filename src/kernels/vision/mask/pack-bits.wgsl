// Gathers one bit of each of 32 grey bytes into a word. Past the end of a row the bits are 0.

#import sourceView, sourceWord from kernel-kit/image/input as source
#import View from kernel-kit/image/pixels
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid

var<storage, read_write> result: array<u32>;
var<uniform> resultView: View;
var<uniform> wantedBit: u32;
var<uniform> inverts: u32;

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (any(place >= vec2u(resultView.size))) {
    return;
  }
  let first = vec2u((resultView.origin + vec2i(place)) * vec2i(32, 1) - sourceView.origin);
  var word = 0u;
  @unroll for (var quad = 0; quad < 8; quad++) {
    let bytes = sourceWord(first.y * sourceView.pitch + min(first.x / 4 + u32(quad), sourceView.pitch - 1), 0);
    // The product has the four bits side by side, from bit 24 up.
    word |= ((((bytes >> wantedBit) & 0x01010101) * 0x01020408) >> 24) << u32(4 * quad);
  }
  let count = min(32, u32(sourceView.size.x) - first.x);
  result[4 * place.y * resultView.pitch + place.x] = select(word, ~word, inverts != 0) & (0xffffffffu >> (32 - count));
}
