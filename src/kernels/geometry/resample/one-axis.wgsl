// Filters down the source's columns and writes them as rows, so running it twice does both axes with coalesced reads.
// A thread makes four outputs from one sweep, however long that is.

#import resultHas, resultPosition from kernel-kit/image/output as result
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import storeSums, sweepDown from ./sweep-down

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id).yx;
  if (resultHas(place)) {
    storeSums(place, sweepDown(resultPosition(place).y, place.x));
  }
}
