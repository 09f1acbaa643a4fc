// Both axes in one dispatch, so that the picture between them never leaves the chip. A workgroup makes four rows of a
// tile: each thread filters one source column into workgroup memory, and then they share out the results.

#import SOURCE_CHANNELS from kernel-kit/image/input as source
#import resultHas from kernel-kit/image/output as result
#import Quad from kernel-kit/image/pixels
#import WORKGROUP_X, workgroupAt from kernel-kit/workgroup/grid
#import downCount, spread, storeSums, sweepDown from ./sweep-down
#expect LOADS_AT_ONCE, OPAQUE

// For each tile: its first quad and their count, then its first source column and their count.
var<storage, read> tiles: array<vec4i>;
var<uniform> tileCount: u32;
// Laid out like the tables of sweep-down.wgsl.
var<storage, read> acrossSpans: array<vec2i>;
var<storage, read> acrossWeights: array<vec4f>;
var<uniform> acrossCount: u32;

var<workgroup> between: array<vec4f, 4 * WORKGROUP_X>;

// Threads side by side write neighbouring columns, and read further apart. This spreads both over the banks.
fn slotOf(column: u32, row: u32) -> u32 {
  return (4 * column + row) ^ (column / 2 % 8);
}

// `left` is the place in the whole picture of the tile's first column.
fn filterAcross(place: vec2u, left: i32) {
  let span = acrossSpans[place.x];
  var sums: Quad;
  for (var first = 0; first < span.y; first += LOADS_AT_ONCE) {
    @unroll for (var i = 0; i < LOADS_AT_ONCE; i++) {
      let column = span.x - left + min(first + i, span.y - 1);
      let weights = acrossWeights[u32(first + i) * acrossCount + place.x];
      sums = spread(sums, between[slotOf(u32(column), place.y % 4)], weights);
    }
  }
  storeSums(place, sums);
}

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  let group = workgroupAt(id);
  if (group.x >= tileCount || group.y >= downCount) {
    return;
  }
  let tile = tiles[group.x];
  if (i32(lane) < tile.w) {
    let sums = sweepDown(tile.z + i32(lane), group.y);
    @unroll for (var y = 0; y < 4; y++) {
      between[slotOf(lane, u32(y))] = vec4f(select(sums[y].rgb, sums[y].rrr, SOURCE_CHANNELS == 1), select(sums[y].a, 1, OPAQUE));
    }
  }
  workgroupBarrier();

  for (var i = lane; i < 4 * u32(tile.y); i += WORKGROUP_X) {
    let place = vec2u(u32(tile.x) + i / 4, 4 * group.y + i % 4);
    if (resultHas(place)) {
      filterAcross(place, tile.z);
    }
  }
}
