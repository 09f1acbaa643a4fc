// Each workgroup reduces one tile to one element. Run again on those, it makes a tree, so float sums stay accurate.

var<storage, read_write> totals: array<u32>;

fn work(seat: Seat, tile: u32) {
  var own: Term;
  @unroll for (var step = 0; step < VECTORS; step++) {
    own = combine(own, combineVector(termsAt(vectorOf(seat, tile, step))));
  }
  let total = acrossTeams(seat, acrossLanes(own)).total;
  if (threadOf(seat) == 0 && tile < arrayLength(&totals)) {
    totals[tile] = elementOfTerm(total);
  }
}
