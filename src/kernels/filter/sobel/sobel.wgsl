// The length of each colour channel's Sobel gradient, in the terms of three-by-three.wgsl.

#import sourceAt from kernel-kit/image/input as source
#import resultStore from kernel-kit/image/output as result
#import Quad from kernel-kit/image/pixels
#expect OPAQUE

alias Sample = vec4f;

struct Triple {
  slope: vec3f,
  smoothed: vec3f,
  alpha: f32,
}

fn sampleAt(column: i32, row: i32) -> Sample {
  return sourceAt(column, row);
}

fn tripleOf(left: Sample, centre: Sample, right: Sample) -> Triple {
  return Triple(right.rgb - left.rgb, left.rgb + right.rgb + 2 * centre.rgb, centre.a);
}

fn windowOf(above: Triple, middle: Triple, below: Triple) -> Sample {
  let across = above.slope + below.slope + 2 * middle.slope;
  let down = below.smoothed - above.smoothed;
  return vec4f(sqrt(across * across + down * down), select(middle.alpha, 1, OPAQUE));
}

fn storeSamples(place: vec2u, quad: array<Sample, 4>) {
  resultStore(place, Quad(quad[0], quad[1], quad[2], quad[3]));
}
