// Takes extremes down the source's columns and writes them as rows, so running it twice does both axes with coalesced
// reads. A thread makes RUN outputs. Their windows share a core, which it sweeps once; each output then adds a part of
// the rows above the core and a part of those below it, and those parts grow a row at a time.

var<uniform> radius: i32;

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = threadAt(id).yx * vec2u(RUN_QUADS, 1);
  if (!resultHas(first)) {
    return;
  }
  let start = resultPosition(first).yx;
  let column = sourceColumn(start.x);
  let coreTop = start.y + RUN - 1 - radius;
  let coreBottom = start.y + radius;

  var running = sampleAt(column, sourceRow(coreBottom));
  // The core has an even number of rows, so the last of these is the bottom one again.
  for (var y = coreTop; y < coreBottom; y += 2) {
    running = tripleOf(running, sampleAt(column, sourceRow(y)), sampleAt(column, sourceRow(y + 1)));
  }
  var upper: array<Sample, RUN>;
  @unroll for (var i = 0; i < RUN; i++) {
    if (i > 0) {
      running = extremeOf(running, sampleAt(column, sourceRow(coreTop - i)));
    }
    upper[RUN - 1 - i] = running;
  }

  running = upper[RUN - 1];
  @unroll for (var q = 0; q < RUN_QUADS; q++) {
    var quad: array<Sample, 4>;
    @unroll for (var i = 0; i < 4; i++) {
      running = extremeOf(running, sampleAt(column, sourceRow(coreBottom + 4 * q + i)));
      quad[i] = extremeOf(upper[4 * q + i], running);
    }
    let place = first + vec2u(u32(q), 0);
    if (resultHas(place)) {
      storeSamples(place, quad);
    }
  }
}
