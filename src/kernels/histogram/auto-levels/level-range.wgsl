// One workgroup finds each channel's lowest and highest level, less the clipped pixels. Each thread has a run of bins.

#import UNMAPPED from abi
#import WORKGROUP_X from kernel-kit/workgroup/grid
#import runningTotals from kernel-kit/workgroup/running-totals

var<storage, read> counts: array<u32>;
// The lowest levels, then the highest. Both are UNMAPPED for a channel with nothing to stretch.
var<storage, read_write> result: array<vec4f, 2>;
var<uniform> levels: u32;
var<uniform> stride: u32;
var<uniform> clip: f32;

fn countsAt(level: u32) -> vec4u {
  return vec4u(counts[level], counts[stride + level], counts[2 * stride + level], 0);
}

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(local_invocation_index) lane: u32) {
  let run = levels / WORKGROUP_X;
  var own = vec4u();
  for (var level = lane * run; level < (lane + 1) * run; level++) {
    own += countsAt(level);
  }
  let totals = runningTotals(lane, own);
  let clipped = vec4u(vec4f(totals.whole) * clip);

  // A level's number is the number of levels below it.
  var belowLowest = vec4u();
  var belowHighest = vec4u();
  var seen = totals.before;
  for (var level = lane * run; level < (lane + 1) * run; level++) {
    seen += countsAt(level);
    belowLowest += vec4u(seen <= clipped);
    belowHighest += vec4u(seen < totals.whole - clipped);
  }
  let lowest = runningTotals(lane, belowLowest).whole;
  let highest = runningTotals(lane, belowHighest).whole;
  if (lane == 0) {
    let isFlat = highest <= lowest;
    result = array(select(vec4f(lowest), vec4f(UNMAPPED), isFlat), select(vec4f(highest), vec4f(UNMAPPED), isFlat));
  }
}
