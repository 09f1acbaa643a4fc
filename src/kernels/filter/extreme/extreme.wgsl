// Takes extremes down the source's columns and writes them as rows, so running it twice does both axes with coalesced
// reads. A thread makes RUN outputs. Their windows share a core, which it sweeps once; each output then adds a part of
// the rows above the core and a part of those below it, and those parts grow a row at a time.

#import TRANSPARENT from abi
#import SOURCE_BORDER, SOURCE_CHANNELS, sourceRow, sourceSamples, sourceView from kernel-kit/image/input as source
#import resultHas, resultPosition, resultStoreSamples from kernel-kit/image/output as result
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import keysOf, Sample, sampleAt from kernels/filter/rank/keys
#import samplesOf, storeSamples from kernels/filter/rank/store-keys
#import extremeOf, tripleOf from ./extreme-of
#expect RUN

// With one channel, a thread takes a quad of columns at once, one in each lane of its samples.
const COLUMNS = select(1, 4, SOURCE_CHANNELS == 1);
const RUN_QUADS = RUN / 4;

var<uniform> radius: i32;

// The source's columns are the result's rows, so they start at the same place and need no border.
fn keysAt(column: i32, y: i32) -> Sample {
  let row = sourceRow(y);
  if (SOURCE_CHANNELS == 4) {
    return sampleAt(column, row);
  }
  if (SOURCE_BORDER == TRANSPARENT) {
    if (row < 0) {
      return keysOf(vec4u());
    }
  }
  return keysOf(sourceSamples(u32(row) * sourceView.pitch + u32(column) / 4));
}

fn storeAcross(place: vec2u, quad: array<Sample, 4>) {
  @unroll for (var i = 0; i < COLUMNS; i++) {
    let row = place + vec2u(0, u32(i));
    if (resultHas(row)) {
      if (SOURCE_CHANNELS == 1) {
        resultStoreSamples(row, samplesOf(Sample(quad[0][i], quad[1][i], quad[2][i], quad[3][i])));
      } else {
        storeSamples(row, quad);
      }
    }
  }
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = threadAt(id).yx * vec2u(RUN_QUADS, COLUMNS);
  if (!resultHas(first)) {
    return;
  }
  let start = resultPosition(first).yx;
  let column = i32(first.y);
  let coreTop = start.y + RUN - 1 - radius;
  let coreBottom = start.y + radius;

  var running = keysAt(column, coreBottom);
  // The core has an even number of rows, so the last of these is the bottom one again.
  for (var y = coreTop; y < coreBottom; y += 2) {
    running = tripleOf(running, keysAt(column, y), keysAt(column, y + 1));
  }
  var upper: array<Sample, RUN>;
  @unroll for (var i = 0; i < RUN; i++) {
    if (i > 0) {
      running = extremeOf(running, keysAt(column, coreTop - i));
    }
    upper[RUN - 1 - i] = running;
  }

  running = upper[RUN - 1];
  @unroll for (var q = 0; q < RUN_QUADS; q++) {
    var quad: array<Sample, 4>;
    @unroll for (var i = 0; i < 4; i++) {
      running = extremeOf(running, keysAt(column, coreBottom + 4 * q + i));
      quad[i] = extremeOf(upper[4 * q + i], running);
    }
    storeAcross(first + vec2u(u32(q), 0), quad);
  }
}
