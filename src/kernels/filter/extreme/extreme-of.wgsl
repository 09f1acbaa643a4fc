// The least or the greatest of some keys, lane by lane.

#import Sample from kernels/filter/rank/keys
#expect GREATEST

fn extremeOf(a: Sample, b: Sample) -> Sample {
  return select(min(a, b), max(a, b), GREATEST);
}

// For a 3×3 window.
alias Triple = Sample;

fn tripleOf(left: Sample, centre: Sample, right: Sample) -> Triple {
  return extremeOf(extremeOf(left, centre), right);
}

fn windowOf(above: Triple, middle: Triple, below: Triple) -> Sample {
  return tripleOf(above, middle, below);
}
