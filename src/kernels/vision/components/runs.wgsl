// The nodes of the union-find are runs: set bits side by side within one word of a mask. A word has at most 16, so a
// run's node is 16 × its word's index, plus the number of runs before it there. Nodes are thus in reading order.

#import bitsSample, bitsView from kernel-kit/image/input as bits

const RUNS_PER_WORD = 16;

// A place is counted in words across and rows down.
fn hasWord(place: vec2i) -> bool {
  return all(vec2u(place) < vec2u(bitsView.size));
}

fn wordAt(place: vec2i) -> u32 {
  if (!hasWord(place)) {
    return 0;
  }
  return bitsSample(4 * u32(place.y) * bitsView.pitch + u32(place.x));
}

fn wordIndex(place: vec2i) -> i32 {
  return place.y * bitsView.size.x + place.x;
}

fn firstNodeAt(place: vec2i) -> i32 {
  return RUNS_PER_WORD * wordIndex(place);
}

// Where a node lies in a buffer. Most words have few runs, so all the first ones come first, then the second ones.
fn slotOf(node: i32) -> i32 {
  return node % RUNS_PER_WORD * bitsView.size.x * bitsView.size.y + node / RUNS_PER_WORD;
}

fn runStarts(word: u32) -> u32 {
  return word & ~(word << 1);
}

// The bits of the word's first run. The addition carries through it.
fn firstRun(word: u32) -> u32 {
  return word & ~(word + (word & (0 - word)));
}

fn placeOf(pixel: vec2i) -> vec2i {
  return vec2i(pixel.x >> 5, pixel.y);
}

// How many runs of its word come before that of a set pixel.
fn rankOf(pixel: vec2i) -> i32 {
  return i32(countOneBits(runStarts(wordAt(placeOf(pixel))) << u32(31 - (pixel.x & 31)))) - 1;
}
