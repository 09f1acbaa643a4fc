// Medians of u8, from the top bit down. A thread slides a window down a column, and holds it as 8 masks, each with one
// bit of every pixel. Counting the zeros among the pixels that are still candidates gives the median's next bit, so a
// word does the work of 32 comparisons.

#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import columnOf, isInResult, resultView, SHIFTS, storeByte from ./byte-by-byte
#import indexOf from ./plane-layout
#expect IS_GRAY, WORDS

var<storage, read> planes: array<vec4u>;
// Under 32.
var<uniform> side: u32;
// How many rows one thread makes.
var<uniform> rows: u32;

// The newest row is in the lowest bits.
alias Mask = array<u32, WORDS>;
alias Window = array<Mask, 8>;

// Moves the window down by a row. `corner` is where that row starts in the planes.
fn shiftIn(window: ptr<function, Window>, corner: vec2u, channel: u32) {
  let index = indexOf(corner / vec2u(32, 1), channel);
  let lead = vec4u(corner.x % 32);
  @unroll for (var half = 0; half < 2; half++) {
    // Two shifts, since one of 32 would not empty the word.
    let joined = (planes[index + u32(half)] >> lead) | ((planes[index + 2 + u32(half)] << vec4u(1)) << (31 - lead));
    let row = joined & vec4u((1u << side) - 1);
    @unroll for (var i = 0; i < 4; i++) {
      (*window)[4 * half + i] = shifted((*window)[4 * half + i], row[i]);
    }
  }
}

fn shifted(mask: Mask, row: u32) -> Mask {
  var result: Mask;
  var carried = row;
  @unroll for (var i = 0; i < WORDS; i++) {
    result[i] = (mask[i] << side) | carried;
    carried = mask[i] >> (32 - side);
  }
  return result;
}

fn medianOf(window: ptr<function, Window>) -> u32 {
  var candidates: Mask;
  @unroll for (var i = 0; i < WORDS; i++) {
    // Rows that have left the window are still in the last word.
    candidates[i] = 0xffffffffu >> select(0, 32 * WORDS - side * side, i == WORDS - 1);
  }
  var rank = side * side / 2;
  var median = 0u;
  @unroll for (var i = 0; i < 8; i++) {
    median = 2 * median + nextBit(&candidates, &rank, (*window)[7 - i]);
  }
  return median;
}

// `rank` is the median's place among the candidates.
fn nextBit(candidates: ptr<function, Mask>, rank: ptr<function, u32>, ones: Mask) -> u32 {
  var zeros = 0u;
  @unroll for (var i = 0; i < WORDS; i++) {
    zeros += countOneBits((*candidates)[i] & ~ones[i]);
  }
  let isOne = *rank >= zeros;
  *rank -= select(0, zeros, isOne);
  @unroll for (var i = 0; i < WORDS; i++) {
    (*candidates)[i] &= ones[i] ^ select(0xffffffffu, 0, isOne);
  }
  return u32(isOne);
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = threadAt(id) * vec2u(1, rows);
  if (!isInResult(first)) {
    return;
  }
  for (var shift = 0u; shift < SHIFTS; shift += 8) {
    var window = Window();
    for (var y = 0u; y < min(rows, u32(resultView.size.y) - first.y) + side - 1; y++) {
      shiftIn(&window, vec2u(columnOf(first.x, shift), first.y + y), select(shift / 8, 0, IS_GRAY));
      if (y >= side - 1) {
        storeByte(first + vec2u(0, y + 1 - side), shift, medianOf(&window));
      }
    }
  }
}
