// Filters down the source's columns and writes them as rows, so running it twice does both axes with coalesced reads.
// A thread makes four outputs from one sweep, however long that is.

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id).yx;
  if (resultHas(place)) {
    storeSums(place, sweepDown(resultPosition(place).y, place.x));
  }
}
