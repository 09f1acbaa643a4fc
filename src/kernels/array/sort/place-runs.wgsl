// Turns each run's count of each digit into the place of its first such key: after all keys with lower digits, and
// after those with the same digit in earlier runs. A workgroup takes four digits, and a thread RUNS_PER_THREAD runs.

#import RADIX from abi
#import WORKGROUP_X from kernel-kit/workgroup/grid
#import runningTotals from kernel-kit/workgroup/running-totals
#expect RUNS_PER_THREAD

var<storage, read> digitTotals: array<array<vec4u, RADIX / 4>>;
var<storage, read_write> runPlaces: array<array<vec4u, RADIX / 4>>;
var<uniform> digitNumber: u32;
var<uniform> runCount: u32;

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
  let digits = workgroup.x;
  var counts: array<vec4u, RUNS_PER_THREAD>;
  var own = vec4u();
  @unroll for (var i = 0; i < RUNS_PER_THREAD; i++) {
    let run = thread * RUNS_PER_THREAD + u32(i);
    counts[i] = select(vec4u(), runPlaces[min(run, runCount - 1)][digits], run < runCount);
    own += counts[i];
  }
  let totals = digitTotals[digitNumber][digits];
  var place = vec4u(0, totals.x, totals.x + totals.y, totals.x + totals.y + totals.z);
  place += runningTotals(thread, own).before;
  workgroupBarrier();
  let lower = select(vec4u(), digitTotals[digitNumber][thread % (RADIX / 4)], thread < digits);
  place += dot(runningTotals(thread, lower).whole, vec4u(1));

  @unroll for (var i = 0; i < RUNS_PER_THREAD; i++) {
    let run = thread * RUNS_PER_THREAD + u32(i);
    if (run < runCount) {
      runPlaces[run][digits] = place;
    }
    place += counts[i];
  }
}
