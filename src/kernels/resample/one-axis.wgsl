// Filters down the source's columns and writes them as rows, so running it twice does both axes with coalesced reads.
// A thread makes four outputs from one sweep, however long that is.

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id).yx;
  if (!resultHas(place)) {
    return;
  }
  let column = sourceColumn(resultPosition(place).y);
  let span = down_spans[place.x];
  var sums: Quad;
  for (var first = 0; first < span.y; first += LOADS_AT_ONCE) {
    @unroll for (var i = 0; i < LOADS_AT_ONCE; i++) {
      let color = sourceAt(column, sourceRow(span.x + min(first + i, span.y - 1)));
      sums = spread(sums, mixable(color), down_weightsAt(place.x, first + i));
    }
  }
  storeSums(place, sums);
}
