// A window's score: its correlation with the template, over the root of the product of their spreads.

#import Moments from abi
#import View from kernel-kit/image/pixels
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import grid, pairs, pairsAcross, slabPoints from ./blocks

var<storage, read> moments: Moments;
var<storage, read> spectra: array<vec2f>;
var<storage, read> correlations: array<vec2f>;
// A mean and a spread each.
var<storage, read> columns: array<vec2f>;
var<storage, read_write> result: array<f32>;
var<uniform> resultView: View;
var<storage, read_write> elements: array<f32>;

// So little spread is rounding: less than one pixel that is a level of u16 away from the others of a small window.
fn isFlat(mean: f32, spread: f32) -> bool {
  return spread <= 1e-12 * (100 + f32(grid.templateSize.x) * f32(grid.templateSize.y)) * (1 + mean * mean);
}

// The mean and the spread.
fn momentsOfWindow(position: vec2i) -> vec2f {
  let first = position.y * ((grid.imageSize.x + 3) & ~3) + position.x;
  let pivot = columns[first].x;
  var sums = vec3f();
  for (var x = 0; x < grid.templateSize.x; x++) {
    let column = columns[first + x];
    let difference = column.x - pivot;
    sums += vec3f(difference, difference * difference, column.y);
  }
  let shift = sums.x / f32(grid.templateSize.x);
  return vec2f(pivot + shift, sums.z + f32(grid.templateSize.y) * (sums.y - sums.x * shift));
}

fn correlationAt(position: vec2i) -> f32 {
  let block = position / grid.step;
  let inBlock = position - block * grid.step;
  let slab = block.y * pairsAcross + block.x / 2;
  let point = correlations[slab * slabPoints() + inBlock.y * grid.blockSize.x + inBlock.x];
  return select(point.x, -point.y, block.x % 2 == 1) / f32(slabPoints());
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let position = vec2i(threadAt(id));
  if (any(position >= resultView.size)) {
    return;
  }
  let window = momentsOfWindow(position);
  // The template's mean was rounded, so what was left of it does not quite sum to 0.
  let residue = spectra[pairs * slabPoints()].x;
  let product = correlationAt(position) - residue * (window.x - moments.mean.r);
  let ratio = product * inverseSqrt(window.y * moments.squares.r);
  // Overflow leaves a ratio that no correlation has. A NaN fails the test too, since it is on the bits.
  let isSane = (bitcast<u32>(ratio) & 0x7fffffff) < bitcast<u32>(2.0f);
  let score = select(0, clamp(ratio, -1, 1), isSane && !isFlat(window.x, window.y) && !isFlat(moments.mean.r, moments.squares.r));
  result[position.y * 4 * i32(resultView.pitch) + position.x] = score;
  elements[position.y * resultView.size.x + position.x] = score;
}
