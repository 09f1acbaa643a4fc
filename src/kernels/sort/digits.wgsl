// One pass of a radix sort orders the keys by one digit. Each workgroup takes a run of whole tiles.

const RADIX = 256;
const DIGIT_BITS = 8;

var<storage, read> elementCount: u32;
var<uniform> digitShift: u32;
var<uniform> runCount: u32;

struct Run {
  start: u32,
  end: u32,
}

fn digitOf(element: u32) -> u32 {
  return (keyOf(element) >> digitShift) % RADIX;
}

fn runAt(index: u32) -> Run {
  let tiles = (elementCount + TILE_LENGTH - 1) / TILE_LENGTH;
  let runLength = (tiles + runCount - 1) / runCount * TILE_LENGTH;
  return Run(index * runLength, min((index + 1) * runLength, elementCount));
}
