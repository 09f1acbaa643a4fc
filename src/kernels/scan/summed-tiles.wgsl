// The sum before each tile, from earlier dispatches that reduced the tiles and scanned their totals.

var<storage, read> tileSums: array<Term>;

// It holds a barrier, as its twin in look-back.wgsl does.
fn sumBeforeTile(seat: Seat, tile: u32, total: Term) -> Term {
  workgroupBarrier();
  return tileSums[tile];
}
