// Finds each particle's tile, and counts it there.

#import areFinite from kernel-kit/math/finite
#import threadAt, WORKGROUP_X from kernel-kit/workgroup/grid
#expect particleCount, positionOf

// The `TileGrid` of binning.ts.
struct TileGrid {
  size: vec2f,
  margin: vec2f,
  tileSize: u32,
  columns: u32,
  rows: u32,
}

var<uniform> grid: TileGrid;
var<storage, read_write> counts: array<atomic<u32>>;
var<storage, read_write> tiles: array<u32>;
var<storage, read_write> numbers: array<u32>;

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = threadAt(id).x;
  if (i >= particleCount) {
    return;
  }
  let position = positionOf(i);
  // One past the last tile, so that sorting puts the particles that are in none at the end.
  var tile = grid.columns * grid.rows;
  if (all(areFinite(position.xyxy)) && all(position >= -grid.margin) && all(position < 1 + grid.margin)) {
    let place = vec2u(clamp(position * grid.size, vec2f(), grid.size - 1)) / grid.tileSize;
    tile = place.y * grid.columns + place.x;
    atomicAdd(&counts[tile], 1);
  }
  tiles[i] = tile;
  numbers[i] = i;
}
