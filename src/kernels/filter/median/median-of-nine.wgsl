// With each row sorted, the median is the middle one of three: the greatest low, the middle middle and the least high.

#import Sample from kernels/filter/rank/keys

struct Triple {
  low: Sample,
  middle: Sample,
  high: Sample,
}

fn tripleOf(a: Sample, b: Sample, c: Sample) -> Triple {
  let low = min(min(a, b), c);
  let high = max(max(a, b), c);
  return Triple(low, a ^ b ^ c ^ low ^ high, high);
}

fn middleOf(a: Sample, b: Sample, c: Sample) -> Sample {
  return max(min(a, b), min(max(a, b), c));
}

fn windowOf(a: Triple, b: Triple, c: Triple) -> Sample {
  let greatestLow = max(max(a.low, b.low), c.low);
  let leastHigh = min(min(a.high, b.high), c.high);
  return middleOf(greatestLow, middleOf(a.middle, b.middle, c.middle), leastHigh);
}
