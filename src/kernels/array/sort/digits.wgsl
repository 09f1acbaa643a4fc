// One pass of a radix sort orders the keys by one digit. Each thread takes STEPS keys of a tile, and looks after the
// counts of a digit or more.

#import DIGIT_BITS, RADIX from abi
#import keyOf from kernel-kit/array/elements
#import WORKGROUP_X from kernel-kit/workgroup/grid
#expect STEPS

const VECTORS = STEPS / 4;
const DIGITS_PER_THREAD = RADIX / WORKGROUP_X;
const TILE_LENGTH = WORKGROUP_X * STEPS;

var<storage, read> elementCount: u32;
// From 0, for the lowest digit.
var<uniform> digitNumber: u32;
// Tiles are counted in runs, which leaves fewer counts to scan.
var<uniform> tilesPerRun: u32;

fn digitOf(element: u32) -> u32 {
  return (keyOf(element) >> (DIGIT_BITS * digitNumber)) % RADIX;
}

fn ownDigit(thread: u32, index: i32) -> u32 {
  return thread * DIGITS_PER_THREAD + u32(index);
}
