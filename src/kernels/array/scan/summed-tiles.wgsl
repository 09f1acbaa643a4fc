// The sum before each tile, from earlier dispatches that reduced the tiles and scanned their totals.

#import Term from kernel-kit/workgroup/teams

var<storage, read> tileSums: array<Term>;

// A kernel asks for this between working on its tile and writing it out, so the barrier between those is here.
fn sumBeforeTile(tile: u32) -> Term {
  workgroupBarrier();
  return tileSums[tile];
}
