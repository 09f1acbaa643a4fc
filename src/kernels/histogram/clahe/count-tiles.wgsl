// Each workgroup counts a band of one tile's rows in workgroup memory, and adds its counts to the tile's once. Tiles
// may reach past the image, which is mirrored there. A pixel is counted only if the buffer holds the one that it shows.

#import CLAHE_BINS, ClaheGrid, MIRROR, U8 from abi
#import levelsOf, lumaLevel from kernel-kit/color/levels
#import SOURCE_FORMAT, sourceAt, sourceBytes, sourceQuad, sourceView from kernel-kit/image/input as source
#import foldIndex from kernel-kit/image/pixels
#import WORKGROUP_X, WORKGROUP_Y, workgroupAt from kernel-kit/workgroup/grid
#expect OPAQUE

var<storage, read_write> counts: array<atomic<u32>>;
var<workgroup> localCounts: array<atomic<u32>, CLAHE_BINS>;
var<uniform> grid: ClaheGrid;
var<uniform> bandRows: i32;

fn countColor(color: vec4f) {
  if (OPAQUE || color.a > 0) {
    let luma = lumaLevel(levelsOf(color, SOURCE_FORMAT));
    atomicAdd(&localCounts[select((luma + 128) / 257, luma, SOURCE_FORMAT == U8)], 1);
  }
}

// Bytes are counted as they are stored, with no trip through floats.
fn countWord(word: u32) {
  let levels = (vec4u(word) >> vec4u(0, 8, 16, 24)) & vec4u(255);
  if (OPAQUE || levels.a > 0) {
    atomicAdd(&localCounts[lumaLevel(levels)], 1);
  }
}

// `left` and `right` are columns of the buffer.
fn countRow(row: i32, left: i32, right: i32, lane: i32) {
  for (var x = (left & ~3) + 4 * lane; x < right; x += 4 * WORKGROUP_X) {
    let index = u32(row) * sourceView.pitch + u32(x) / 4;
    let columns = x + vec4i(0, 1, 2, 3);
    let inTile = (columns >= vec4i(left)) & (columns < vec4i(right));
    if (SOURCE_FORMAT == U8) {
      let words = sourceBytes(index);
      @unroll for (var i = 0; i < 4; i++) {
        if (inTile[i]) {
          countWord(words[i]);
        }
      }
    } else {
      let quad = sourceQuad(index);
      @unroll for (var i = 0; i < 4; i++) {
        if (inTile[i]) {
          countColor(quad[i]);
        }
      }
    }
  }
}

fn countBand(tile: i32, band: i32, lane: vec2i) {
  let start = vec2i(tile % grid.across, tile / grid.across) * grid.tileSize;
  let end = start + grid.tileSize;
  let top = start.y + band * bandRows;
  for (var y = top + lane.y; y < min(top + bandRows, end.y); y += WORKGROUP_Y) {
    let row = foldIndex(y, grid.imageSize.y, MIRROR) - sourceView.origin.y;
    if (u32(row) >= u32(sourceView.size.y)) {
      continue;
    }
    countRow(row, max(start.x - sourceView.origin.x, 0), min(end.x - sourceView.origin.x, sourceView.size.x), lane.x);
    for (var x = max(start.x, grid.imageSize.x) + lane.x; x < end.x; x += WORKGROUP_X) {
      let column = foldIndex(x, grid.imageSize.x, MIRROR) - sourceView.origin.x;
      if (u32(column) < u32(sourceView.size.x)) {
        countColor(sourceAt(column, row));
      }
    }
  }
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(
  @builtin(workgroup_id) id: vec3u,
  @builtin(local_invocation_id) lane: vec3u,
  @builtin(local_invocation_index) bin: u32,
) {
  let place = workgroupAt(id);
  if (i32(place.x) >= grid.across * grid.down) {
    return;
  }
  countBand(i32(place.x), i32(place.y), vec2i(lane.xy));
  workgroupBarrier();
  let total = atomicLoad(&localCounts[bin]);
  if (total > 0) {
    atomicAdd(&counts[place.x * CLAHE_BINS + bin], total);
  }
}
