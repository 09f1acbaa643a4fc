// Shrinks u8 pictures, loading and unpacking each pixel once. A workgroup rolls down a band of a tile, a thread to each
// quad of source columns. Only LIVE result rows draw on any source row, so their sums fit in registers. As each one is
// finished it goes through workgroup memory, where the threads take a word of the result each and filter across.

#import SOURCE_CHANNELS, sourceRow, sourceVector, sourceView from kernel-kit/image/input as source
#import Quad, unpackU8, View from kernel-kit/image/pixels
#import WORKGROUP_X, workgroupAt from kernel-kit/workgroup/grid
#import mixable, storable from ./mixing
#expect LIVE, OPAQUE, QUADS_AT_ONCE, STEP_ROWS

// The tables are those of rolling.ts. Threads side by side own single words, so the result is bound as words.
var<storage, read> tiles: array<vec4i>;
var<storage, read> steps: array<vec2i>;
var<storage, read> firstSteps: array<u32>;
var<storage, read> downWeights: array<vec4f>;
var<storage, read> acrossSpans: array<vec2i>;
var<storage, read> acrossWeights: array<vec4f>;
var<storage, read_write> result: array<u32>;
var<uniform> resultView: View;
var<uniform> bands: Bands;

struct Bands {
  tileCount: u32,
  rows: i32,
}

const IS_GRAY = SOURCE_CHANNELS == 1;
const CHANNELS = select(4, min(3, SOURCE_CHANNELS), OPAQUE);

// Four pixels, with a channel in each column.
alias Planes = mat4x4f;
alias Loads = array<vec4u, STEP_ROWS>;

var<workgroup> finishedRow: array<array<vec4f, WORKGROUP_X>, CHANNELS>;
// A load from a buffer would queue behind the pixels that are being fetched, so weights come several steps at a time.
var<workgroup> stagedWeights: array<vec4f, WORKGROUP_X>;
const STEP_VECTORS = 2 * STEP_ROWS;
const STAGED_STEPS = WORKGROUP_X / STEP_VECTORS;

fn loadStep(step: vec2i, quadX: u32) -> Loads {
  var loads: Loads;
  @unroll for (var i = 0; i < STEP_ROWS; i++) {
    loads[i] = sourceVector(u32(sourceRow(step.x + i)) * sourceView.pitch + quadX);
  }
  return loads;
}

fn addStep(sums: ptr<function, array<Planes, LIVE>>, loads: Loads, staged: u32) {
  @unroll for (var i = 0; i < STEP_ROWS; i++) {
    var quad = Quad();
    @unroll for (var x = 0; x < 4; x++) {
      quad[x] = mixable(select(unpackU8(loads[i][x]), vec4f(unpackU8(loads[i].x)[x]), IS_GRAY));
    }
    let planes = transpose(quad);
    @unroll for (var row = 0; row < LIVE; row++) {
      let weight = vec4f(stagedWeights[staged * STEP_VECTORS + u32(2 * i + row / 4)][row % 4]);
      @unroll for (var channel = 0; channel < CHANNELS; channel++) {
        (*sums)[row][channel] = fma(planes[channel], weight, (*sums)[row][channel]);
      }
    }
  }
}

fn filterAcross(x: i32, tile: vec4i) -> vec4f {
  let span = acrossSpans[x];
  var sum = vec4f(0);
  for (var first = 0; first < span.y; first += QUADS_AT_ONCE) {
    @unroll for (var i = 0; i < QUADS_AT_ONCE; i++) {
      let weights = acrossWeights[(first + i) * resultView.size.x + x];
      @unroll for (var channel = 0; channel < CHANNELS; channel++) {
        let values = finishedRow[channel][min(span.x - tile.z + first + i, WORKGROUP_X - 1)];
        @unroll for (var tap = 0; tap < 4; tap++) {
          sum[channel] = fma(values[tap], weights[tap], sum[channel]);
        }
      }
    }
  }
  return storable(sum);
}

// A word is one pixel, or four greys.
fn wordAt(index: i32, tile: vec4i) -> u32 {
  if (!IS_GRAY) {
    return pack4x8unorm(filterAcross(index, tile));
  }
  var grays = vec4f();
  @unroll for (var i = 0; i < 4; i++) {
    grays[i] = filterAcross(min(4 * index + i, resultView.size.x - 1), tile).r;
  }
  return pack4x8unorm(grays);
}

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  let group = workgroupAt(id);
  let top = i32(group.y) * bands.rows;
  if (group.x >= bands.tileCount || top >= resultView.size.y) {
    return;
  }
  let tile = tiles[group.x];
  let quadX = u32(tile.z + min(i32(lane), tile.w - 1));
  let first = firstSteps[max(0, top - LIVE + 1)];
  let end = firstSteps[min(top + bands.rows, resultView.size.y)];
  var sums: array<Planes, LIVE>;
  var step = steps[first];
  var next = steps[min(first + 1, end - 1)];
  var loads = loadStep(step, quadX);
  for (var index = first; index < end; index++) {
    let staged = (index - first) % STAGED_STEPS;
    if (staged == 0) {
      workgroupBarrier();
      stagedWeights[lane] = downWeights[min(index * STEP_VECTORS + lane, end * STEP_VECTORS - 1)];
      workgroupBarrier();
    }
    // The next step's loads are in flight all through this one.
    let afterNext = steps[min(index + 2, end - 1)];
    let nextLoads = loadStep(next, quadX);
    addStep(&sums, loads, staged);
    let y = step.y;
    if (y >= top) {
      workgroupBarrier();
      @unroll for (var channel = 0; channel < CHANNELS; channel++) {
        finishedRow[channel][lane] = sums[0][channel];
      }
      workgroupBarrier();
      // Counting from the tile's first word instead takes 3% longer on an H100.
      for (var i = i32(lane); i < tile.y; i += WORKGROUP_X) {
        let x = tile.x + i;
        result[SOURCE_CHANNELS * resultView.pitch * u32(y) + u32(x)] = wordAt(x, tile);
      }
    }
    if (y >= 0) {
      @unroll for (var row = 0; row < LIVE; row++) {
        if (row + 1 < LIVE) {
          sums[row] = sums[row + 1];
        } else {
          sums[row] = Planes();
        }
      }
    }
    step = next;
    next = afterNext;
    loads = nextLoads;
  }
}
