// One workgroup finds the first level with the greatest variance between the pixels up to it and those above it. The
// peak is so flat that 32-bit floats would now and then pick a neighbour, so variances are compared in whole numbers.

#import isGreater, minus, times, Wide, wide from kernel-kit/math/wide
#import WORKGROUP_X from kernel-kit/workgroup/grid
#import runningTotals from kernel-kit/workgroup/running-totals

var<storage, read> counts: array<u32>;
var<storage, read_write> result: u32;
var<uniform> levels: u32;

// The pixels up to `level`: their count in x, and the sum of their levels as y + z × 65,536.
struct Split {
  below: vec3u,
  level: u32,
}

struct Fraction {
  top: Wide,
  bottom: Wide,
}

var<workgroup> best: array<Split, WORKGROUP_X>;

fn tally(level: u32) -> vec3u {
  let count = counts[level];
  let low = level * (count & 0xffff);
  return vec3u(count, low & 0xffff, (low >> 16) + level * (count >> 16));
}

// The variance between the two classes, times the square of the number of pixels.
fn variance(below: vec3u, whole: vec3u) -> Fraction {
  let above = whole - below;
  let gap = minus(times(wide(below.x, 0), wide(above.y, above.z)), times(wide(above.x, 0), wide(below.y, below.z)));
  return Fraction(times(gap, gap), times(wide(max(below.x, 1), 0), wide(max(above.x, 1), 0)));
}

fn better(earlier: Split, later: Split, whole: vec3u) -> Split {
  let first = variance(earlier.below, whole);
  let second = variance(later.below, whole);
  if (isGreater(times(first.bottom, second.top), times(second.bottom, first.top))) {
    return later;
  }
  return earlier;
}

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(local_invocation_index) lane: u32) {
  let run = levels / WORKGROUP_X;
  var own = vec3u();
  for (var level = lane * run; level < (lane + 1) * run; level++) {
    own += tally(level);
  }
  let totals = runningTotals(lane, vec4u(own, 0));

  var below = totals.before.xyz;
  for (var level = lane * run; level < (lane + 1) * run; level++) {
    if (counts[level] > 0) {
      below += tally(level);
      best[lane] = better(best[lane], Split(below, level), totals.whole.xyz);
    }
  }

  for (var reach = 1u; reach < WORKGROUP_X; reach *= 2) {
    workgroupBarrier();
    if (lane % (2 * reach) == 0) {
      best[lane] = better(best[lane], best[lane + reach], totals.whole.xyz);
    }
  }
  if (lane == 0) {
    result = best[0].level;
  }
}
