// One workgroup for each channel turns its counts into a map from level to new value. Each thread has a run of bins.

#import UNMAPPED from abi
#import scaleExactly from kernel-kit/math/scale-exactly
#import WORKGROUP_X from kernel-kit/workgroup/grid
#import runningTotals from kernel-kit/workgroup/running-totals
#expect LEVELS

var<storage, read> counts: array<u32>;
var<storage, read_write> map: array<f32>;
var<uniform> stretches: u32;

var<workgroup> firstUsed: atomic<u32>;

const RUN = LEVELS / WORKGROUP_X;
const TOP = LEVELS - 1;

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  let channel = id.x * LEVELS;
  let start = channel + lane * RUN;
  var runTotal = 0u;
  for (var i = start; i < start + RUN; i++) {
    if (runTotal == 0 && counts[i] > 0) {
      // Counted from the top, because workgroup memory starts at zero.
      atomicMax(&firstUsed, TOP - (i - channel));
    }
    runTotal += counts[i];
  }

  let totals = runningTotals(lane, vec4u(runTotal));
  let skipped = stretches * counts[channel + TOP - atomicLoad(&firstUsed)];
  let whole = totals.whole.x - skipped;
  var seen = totals.before.x;
  for (var i = start; i < start + RUN; i++) {
    seen += counts[i];
    let scaled = scaleExactly(seen - min(seen, skipped), whole);
    let level = scaled.x + stretches * u32(scaled.y >= whole - scaled.y);
    map[i] = select(f32(level) / TOP, UNMAPPED, whole == 0);
  }
}
