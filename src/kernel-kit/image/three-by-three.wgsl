// A filter that sums up each row of a 3×3 window as a `Triple`, and makes a pixel from three of those. A thread works
// down ROWS quads, so each triple serves three windows. The filter declares `Sample` and `Triple`, with `sampleAt`,
// `tripleOf`, `windowOf` and `storeSamples`.

#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import sourceColumn, sourceRow from ./input as source
#import resultHas, resultPosition from ./output as result
#expect ROWS, Sample, sampleAt, storeSamples, Triple, tripleOf, windowOf

fn triplesAt(columns: array<i32, 6>, y: i32) -> array<Triple, 4> {
  let row = sourceRow(y);
  var samples: array<Sample, 6>;
  @unroll for (var x = 0; x < 6; x++) {
    samples[x] = sampleAt(columns[x], row);
  }
  var triples: array<Triple, 4>;
  @unroll for (var x = 0; x < 4; x++) {
    triples[x] = tripleOf(samples[x], samples[x + 1], samples[x + 2]);
  }
  return triples;
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = threadAt(id) * vec2u(1, ROWS);
  if (!resultHas(first)) {
    return;
  }
  let position = resultPosition(first);
  var columns: array<i32, 6>;
  @unroll for (var x = 0; x < 6; x++) {
    columns[x] = sourceColumn(position.x + x - 1);
  }
  var above = triplesAt(columns, position.y - 1);
  var middle = triplesAt(columns, position.y);
  @unroll for (var y = 0; y < ROWS; y++) {
    let below = triplesAt(columns, position.y + y + 1);
    var quad: array<Sample, 4>;
    @unroll for (var x = 0; x < 4; x++) {
      quad[x] = windowOf(above[x], middle[x], below[x]);
    }
    let place = first + vec2u(0, u32(y));
    if (resultHas(place)) {
      storeSamples(place, quad);
    }
    above = middle;
    middle = below;
  }
}
