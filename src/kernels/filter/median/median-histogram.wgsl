// Huang's method for u8: a thread slides a window down one column, and keeps the window's histogram. A step changes
// two rows of it, and the median moves only a little.

#import sourceColumn, sourceRow from kernel-kit/image/input as source
#import threadAt, WORKGROUP_X from kernel-kit/workgroup/grid
#import sampleAt from kernels/filter/rank/keys
#import columnOf, isInResult, resultView, SHIFTS, storeByte from ./byte-by-byte
#expect COUNT_BITS, IS_GRAY

var<uniform> window: Window;

struct Window {
  radius: i32,
  // How many rows one thread makes.
  rows: u32,
}

// Few threads fit beside their histograms, so each must keep several loads in flight.
const LOADS_AT_ONCE = 4;

const PER_WORD = 32 / COUNT_BITS;
const WORDS = 256 / PER_WORD;

// Each thread has a bank to itself; atomics only spare it waiting for the old count.
var<workgroup> counts: array<atomic<u32>, WORDS * WORKGROUP_X>;
var<private> lane: u32;

fn countOf(level: u32) -> i32 {
  let word = atomicLoad(&counts[level / PER_WORD * WORKGROUP_X + lane]);
  return i32(extractBits(word, level % PER_WORD * COUNT_BITS, COUNT_BITS));
}

// Adds a row to the window or, with a change of -1, takes it out. It gives the change in the count below `median`.
fn tally(centre: vec2i, shift: u32, change: i32, median: u32) -> i32 {
  let row = sourceRow(centre.y);
  var below = 0;
  for (var first = -window.radius; first <= window.radius; first += LOADS_AT_ONCE) {
    var levels: array<u32, LOADS_AT_ONCE>;
    @unroll for (var i = 0; i < LOADS_AT_ONCE; i++) {
      let keys = sampleAt(sourceColumn(centre.x + first + i), row);
      levels[i] = ((keys.r | keys.g | keys.b | keys.a) >> select(shift, 0, IS_GRAY)) & 0xff;
    }
    @unroll for (var i = 0; i < LOADS_AT_ONCE; i++) {
      let level = levels[i];
      let step = select(0, change, first + i <= window.radius);
      atomicAdd(&counts[level / PER_WORD * WORKGROUP_X + lane], u32(step) << (level % PER_WORD * COUNT_BITS));
      below += select(0, step, level < median);
    }
  }
  return below;
}

fn slideDown(first: vec2u, shift: u32) {
  for (var word = 0u; word < WORDS; word++) {
    atomicStore(&counts[word * WORKGROUP_X + lane], 0);
  }
  let start = resultView.origin + vec2i(vec2u(columnOf(first.x, shift), first.y));
  let half = 2 * window.radius * (window.radius + 1);
  var median = 128u;
  var below = 0;
  for (var y = -window.radius; y < window.radius; y++) {
    below += tally(start + vec2i(0, y), shift, 1, median);
  }
  for (var y = 0u; y < min(window.rows, u32(resultView.size.y) - first.y); y++) {
    below += tally(start + vec2i(0, i32(y) + window.radius), shift, 1, median);
    while (below > half) {
      median--;
      below -= countOf(median);
    }
    for (var count = countOf(median); below + count <= half; count = countOf(median)) {
      below += count;
      median++;
    }
    storeByte(first + vec2u(0, y), shift, median);
    below += tally(start + vec2i(0, i32(y) - window.radius), shift, -1, median);
  }
}

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) index: u32) {
  lane = index;
  let first = threadAt(id) * vec2u(1, window.rows);
  if (!isInResult(first)) {
    return;
  }
  for (var shift = 0u; shift < SHIFTS; shift += 8) {
    slideDown(first, shift);
  }
}
