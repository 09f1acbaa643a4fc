// Finds, for every `stride`th pixel of a row, the column that holds its nearest background. That column never moves left
// as the pixel moves right. So it lies between those of the two pixels round it that the dispatch before has settled,
// which bounds a row's work by its length, whatever the mask. The last dispatch stores the distances themselves.

#import NO_GAP from abi
#import coarserSample, coarserView from kernel-kit/image/input as coarser
#import gapsSample, gapsSamples, gapsView from kernel-kit/image/input as gaps
#import View from kernel-kit/image/pixels
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#expect REFINEMENT

const ENDLESS = 0xffffffffu;

var<storage, read_write> result: array<u32>;
var<uniform> resultView: View;
var<uniform> stride: i32;
// How many pixels of each row the dispatch before has settled.
var<uniform> settled: i32;
// A shader may not have an infinite constant.
var<uniform> infinity: u32;

fn squaredDistance(gap: u32, across: i32) -> u32 {
  return select(gap * gap + u32(across) * u32(across), ENDLESS, gap == NO_GAP);
}

fn squaredDistanceVia(row: u32, x: i32, column: i32) -> u32 {
  return squaredDistance(gapsSample(4 * row * gapsView.pitch + u32(column)), column - x);
}

fn settledColumn(row: u32, index: i32, otherwise: i32) -> i32 {
  if (index >= settled) {
    return otherwise;
  }
  return i32(coarserSample(4 * row * coarserView.pitch + u32(index)));
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (any(place >= vec2u(resultView.size))) {
    return;
  }
  let row = place.y;
  let index = resultView.origin.x + i32(place.x);
  let x = index * stride;
  var nearest = x;
  var least = squaredDistanceVia(row, x, x);
  if (least > 1) {
    let left = settledColumn(row, index / REFINEMENT, 0);
    let right = settledColumn(row, (index + REFINEMENT - 1) / REFINEMENT, gapsView.size.x - 1);
    // No column further off than a known distance can be nearer. The margin covers the square root's error.
    let known = min(least, min(squaredDistanceVia(row, x, left), squaredDistanceVia(row, x, right)));
    let reach = i32(sqrt(f32(known))) + 1;
    // A long search waits on its loads, so it takes a quad of columns at a time. Those past its ends do no harm.
    let lastQuad = min(right, x + reach) / 4;
    for (var quad = max(left, x - reach) / 4; quad <= lastQuad; quad++) {
      let four = gapsSamples(row * gapsView.pitch + u32(quad));
      @unroll for (var i = 0; i < 4; i++) {
        let squared = squaredDistance(four[i], 4 * quad + i - x);
        nearest = select(nearest, 4 * quad + i, squared < least);
        least = min(least, squared);
      }
    }
  }
  let distance = select(bitcast<u32>(sqrt(f32(least))), infinity, least == ENDLESS);
  result[4 * row * resultView.pitch + place.x] = select(u32(nearest), distance, stride == 1);
}
