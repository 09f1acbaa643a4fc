// Sweeps down a column of the source, with the tables of sweeps.ts. Four outputs share each sweep's loads.

#import sourceAt, sourceColumn, sourceRow from kernel-kit/image/input as source
#import resultStore from kernel-kit/image/output as result
#import Quad from kernel-kit/image/pixels
#import mixable, storable from ./mixing
#expect LOADS_AT_ONCE

var<storage, read> downSpans: array<vec2i>;
// What each load counts for in each of the four outputs. Past a sweep's end that is nothing.
var<storage, read> downWeights: array<vec4f>;
var<uniform> downCount: u32;

fn sweepDown(x: i32, sweep: u32) -> Quad {
  let column = sourceColumn(x);
  let span = downSpans[sweep];
  var sums: Quad;
  for (var first = 0; first < span.y; first += LOADS_AT_ONCE) {
    @unroll for (var i = 0; i < LOADS_AT_ONCE; i++) {
      let color = sourceAt(column, sourceRow(span.x + min(first + i, span.y - 1)));
      sums = spread(sums, mixable(color), downWeights[u32(first + i) * downCount + sweep]);
    }
  }
  return sums;
}

fn storeSums(place: vec2u, sums: Quad) {
  resultStore(place, Quad(storable(sums[0]), storable(sums[1]), storable(sums[2]), storable(sums[3])));
}

// Adds one load to four outputs. Tiles may be made by different shaders, and `fma` has them all round alike.
fn spread(sums: Quad, color: vec4f, weights: vec4f) -> Quad {
  return Quad(
    fma(color, weights.xxxx, sums[0]),
    fma(color, weights.yyyy, sums[1]),
    fma(color, weights.zzzz, sums[2]),
    fma(color, weights.wwww, sums[3]),
  );
}
