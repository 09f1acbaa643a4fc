// A summary of some pixels, and a tree that merges a workgroup's summaries. `squares` is the sum of squared distances
// from the mean: merging those (Chan, Golub and LeVeque) loses none of the precision that raw sums of squares do.

struct Moments {
  least: vec4f,
  most: vec4f,
  mean: vec4f,
  squares: vec4f,
  count: u32,
}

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
