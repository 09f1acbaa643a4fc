/** The twin of count.wgsl. */
export function countInTiles(
  counts: usize,
  tiles: usize,
  numbers: usize,
  positions: usize,
  stride: i32,
  count: i32,
  width: f32,
  height: f32,
  marginX: f32,
  marginY: f32,
  tileSize: i32,
  columns: i32,
  rows: i32,
): void {
  memory.fill(counts, 0, 4 * columns * rows);
  for (let i = 0; i < count; i++) {
    const x = load<f32>(positions + i * stride);
    const y = load<f32>(positions + i * stride, 4);
    let tile = columns * rows;
    if (x >= -marginX && y >= -marginY && x < 1 + marginX && y < 1 + marginY) {
      tile = (pixelOf(y, height) / tileSize) * columns + pixelOf(x, width) / tileSize;
      store<u32>(counts + 4 * tile, load<u32>(counts + 4 * tile) + 1);
    }
    store<u32>(tiles + 4 * i, tile);
    store<u32>(numbers + 4 * i, i);
  }
}

function pixelOf(position: f32, size: f32): i32 {
  return <i32>min<f32>(max<f32>(position * size, 0), size - 1);
}

export function gatherPositions(result: usize, positions: usize, stride: i32, order: usize, count: i32): void {
  for (let i = 0; i < count; i++) store<u64>(result + 8 * i, load<u64>(positions + load<u32>(order + 4 * i) * stride));
}
