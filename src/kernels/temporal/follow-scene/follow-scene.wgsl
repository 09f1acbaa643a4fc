// One workgroup moves the last table towards this frame's own. It first looks for a cut, by how far the levels have
// moved since the last frame: the area between the two running counts, at 256 levels, which is one for each thread.

#import CUT_LEVELS, UNMAPPED from abi
#import WORKGROUP_X from kernel-kit/workgroup/grid
#import runningTotals from kernel-kit/workgroup/running-totals

var<storage, read> counts: array<u32>;
var<storage, read> lastCounts: array<u32>;
var<storage, read> table: array<f32>;
var<storage, read> lastTable: array<f32>;
var<storage, read_write> result: array<f32>;
var<uniform> levels: u32;
var<uniform> channels: u32;
var<uniform> entries: u32;
var<uniform> keeps: f32;

// The running totals are of whole numbers.
const ONE = 65536.0;

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(local_invocation_index) lane: u32) {
  let run = levels / WORKGROUP_X;
  var now = vec4u();
  var before = vec4u();
  for (var level = lane * run; level < (lane + 1) * run; level++) {
    let at = min(vec3u(0, 1, 2), vec3u(channels - 1)) * levels + level;
    now += vec4u(counts[at.r], counts[at.g], counts[at.b], 0);
    before += vec4u(lastCounts[at.r], lastCounts[at.g], lastCounts[at.b], 0);
  }
  let totals = runningTotals(lane, now);
  let lastTotals = runningTotals(lane, before);
  let shares = vec4f(totals.before + now) / vec4f(max(totals.whole, vec4u(1)));
  let lastShares = vec4f(lastTotals.before + before) / vec4f(max(lastTotals.whole, vec4u(1)));
  let moved = runningTotals(lane, vec4u(abs(shares - lastShares) * ONE)).whole;
  let isCut = f32(moved.r + moved.g + moved.b) > 3 * CUT_LEVELS * ONE;

  for (var i = lane; i < entries; i += WORKGROUP_X) {
    let own = table[i];
    let last = lastTable[i];
    result[i] = select(own + keeps * (last - own), own, isCut || min(own, last) == UNMAPPED);
  }
}
