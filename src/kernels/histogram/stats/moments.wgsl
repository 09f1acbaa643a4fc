// A tree that merges a workgroup's summaries of pixels. They hold sums of squared distances from the mean: merging those
// (Chan, Golub and LeVeque) loses none of the precision that raw sums of squares do.

#import Moments from abi
#import WORKGROUP_X from kernel-kit/workgroup/grid

var<workgroup> scratch: array<Moments, WORKGROUP_X>;

fn merge(a: Moments, b: Moments) -> Moments {
  if (a.count == 0) {
    return b;
  }
  if (b.count == 0) {
    return a;
  }
  let count = a.count + b.count;
  let share = f32(b.count) / f32(count);
  let gap = b.mean - a.mean;
  let squares = a.squares + b.squares + gap * gap * (f32(a.count) * share);
  return Moments(min(a.least, b.least), max(a.most, b.most), a.mean + gap * share, squares, count);
}

// Leaves the whole workgroup's summary in scratch[0], for the first thread.
fn mergeWorkgroup(own: Moments, lane: u32) {
  scratch[lane] = own;
  for (var half = WORKGROUP_X / 2u; half > 0; half /= 2) {
    workgroupBarrier();
    if (lane < half) {
      scratch[lane] = merge(scratch[lane], scratch[lane + half]);
    }
  }
}
