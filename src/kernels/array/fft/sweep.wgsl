// One sweep of an FFT, as sweeps.ts describes it. A workgroup transforms LINES lines of LENGTH points, in STAGES stages.
// In each, a thread holds the legs of a few butterflies in registers. The first stage loads them from the source and
// the last stores them in the result; between stages they change hands through workgroup memory.

#import WORKGROUP_X, workgroupAt from kernel-kit/workgroup/grid
#import points, transformPoints from ./butterflies
#import conjugate, product from ./complex
#import rootOfUnity from ./roots
// A thread holds up to SLOTS points. RADICES has a hexadecimal digit for each stage, the first stage's lowest.
#expect LENGTH, LINES, RADICES, SLOTS, STAGES
#expect FOLLOWS_SWEEP, LOADS_ACROSS, STORES_ACROSS, WEIGHS_RESULT, WEIGHS_SOURCE

const FIRST_RADIX = RADICES & 15;
const LAST_RADIX = RADICES >> (4 * STAGES - 4);
const TILE_POINTS = LINES * LENGTH;

var<storage, read> source: array<vec2f>;
var<storage, read_write> result: array<vec2f>;
var<storage, read> twiddles: array<vec2f, LENGTH>;
var<storage, read> sourceWeights: array<vec2f>;
var<storage, read> resultWeights: array<vec2f>;
var<uniform> lineCount: u32;
var<uniform> axisStride: u32;
var<uniform> sourceStride: u32;
var<uniform> resultStride: u32;
// How many points a slab has in memory, which is fewer than the transform's where it is padded.
var<uniform> sourceSlab: u32;
var<uniform> resultSlab: u32;
var<uniform> sourceScale: vec2f;
var<uniform> resultScale: vec2f;
// `placeInTile` stays within each run of 16.
var<workgroup> tile: array<vec2f, (TILE_POINTS + 15) / 16 * 16>;

struct Stage {
  radix: u32,
  // The length of the transforms that the earlier stages have made.
  span: u32,
  // Neighbouring threads take neighbouring lines, where those are neighbours in memory, and otherwise go along one.
  isAcross: bool,
}

struct Butterfly {
  line: u32,
  index: u32,
  // A thread takes its butterflies in batches, and the last batch may not be full.
  exists: bool,
}

fn butterflyOf(stage: Stage, thread: u32, batch: u32) -> Butterfly {
  let perLine = LENGTH / stage.radix;
  let id = batch * WORKGROUP_X + thread;
  // For a full batch, the compiler settles this by its first half.
  let exists = (batch + 1) * WORKGROUP_X <= LINES * perLine || id < LINES * perLine;
  if (stage.isAcross) {
    return Butterfly(id % LINES, id / LINES, exists);
  }
  return Butterfly(id / perLine, id % perLine, exists);
}

// Threads reach into the tile at strides that are powers of two. Mixing in higher bits spreads them over its banks.
fn placeInTile(line: u32, point: u32) -> u32 {
  let place = line * LENGTH + point;
  return place ^ (((place >> 3) ^ (place >> 7)) & 15);
}

// With no branch round the loads, a thread has all of them in flight at once.
fn loadPoints(stage: Stage, thread: u32, firstLine: u32) {
  @unroll for (var batch = 0; batch < (TILE_POINTS / FIRST_RADIX + WORKGROUP_X - 1) / WORKGROUP_X; batch++) {
    let butterfly = butterflyOf(stage, thread, u32(batch));
    let line = min(firstLine + butterfly.line, lineCount - 1);
    let slab = line / sourceStride;
    let inSlab = line - slab * sourceStride;
    let steps = inSlab % resultStride / axisStride;
    @unroll for (var leg = 0; leg < FIRST_RADIX; leg++) {
      let point = butterfly.index + u32(leg) * (LENGTH / FIRST_RADIX);
      let place = inSlab + point * sourceStride;
      let stored = min(place, sourceSlab - 1);
      var value = source[slab * sourceSlab + stored] * sourceScale;
      if (WEIGHS_SOURCE) {
        value = select(vec2f(), product(value, conjugate(sourceWeights[stored / axisStride])), place == stored);
      }
      if (FOLLOWS_SWEEP) {
        value = product(value, rootOfUnity(point * steps));
      }
      points[batch * FIRST_RADIX + leg] = value;
    }
  }
}

fn storePoints(stage: Stage, thread: u32, firstLine: u32) {
  @unroll for (var batch = 0; batch < (TILE_POINTS / LAST_RADIX + WORKGROUP_X - 1) / WORKGROUP_X; batch++) {
    let butterfly = butterflyOf(stage, thread, u32(batch));
    let line = firstLine + butterfly.line;
    let slab = line / sourceStride;
    let inSlab = line - slab * sourceStride;
    let inGroup = inSlab % resultStride;
    @unroll for (var leg = 0; leg < LAST_RADIX; leg++) {
      let place = (inSlab - inGroup) * LENGTH + inGroup + (butterfly.index + u32(leg) * stage.span) * resultStride;
      var value = points[batch * LAST_RADIX + leg];
      if (WEIGHS_RESULT) {
        value = product(value, resultWeights[min(place, resultSlab - 1) / axisStride]);
      }
      if (butterfly.exists && line < lineCount && (!WEIGHS_RESULT || place < resultSlab)) {
        result[slab * resultSlab + place] = value * resultScale;
      }
    }
  }
}

fn takeFromTile(stage: Stage, thread: u32) {
  @unroll for (var slot = 0; slot < SLOTS; slot++) {
    let butterfly = butterflyOf(stage, thread, u32(slot) / stage.radix);
    let leg = u32(slot) % stage.radix;
    if (butterfly.exists) {
      let value = tile[placeInTile(butterfly.line, butterfly.index + leg * (LENGTH / stage.radix))];
      let twiddle = twiddles[leg * stage.span + butterfly.index % stage.span];
      points[slot] = select(product(value, twiddle), value, leg == 0);
    }
  }
}

fn putInTile(stage: Stage, thread: u32) {
  @unroll for (var slot = 0; slot < SLOTS; slot++) {
    let butterfly = butterflyOf(stage, thread, u32(slot) / stage.radix);
    let leg = u32(slot) % stage.radix;
    let inSpan = butterfly.index % stage.span;
    let point = (butterfly.index - inSpan) * stage.radix + inSpan + leg * stage.span;
    if (butterfly.exists) {
      tile[placeInTile(butterfly.line, point)] = points[slot];
    }
  }
}

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) workgroup: vec3u) {
  let firstLine = workgroupAt(workgroup).x * LINES;
  var span = 1u;
  @unroll for (var index = 0; index < STAGES; index++) {
    let radix = (u32(RADICES) >> u32(4 * index)) & 15;
    let stage = Stage(radix, span, select(STORES_ACROSS, LOADS_ACROSS, index == 0));
    if (index == 0) {
      loadPoints(stage, thread, firstLine);
    } else {
      workgroupBarrier();
      takeFromTile(stage, thread);
    }
    transformPoints(radix);
    if (index == STAGES - 1) {
      storePoints(stage, thread, firstLine);
    } else {
      if (index > 0) {
        workgroupBarrier();
      }
      putInTile(stage, thread);
    }
    span *= radix;
  }
}
