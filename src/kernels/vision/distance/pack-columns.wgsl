// Makes a word of each column of a band of 32 rows, with a bit set for each background pixel. The top row's is the lowest.

#import sourceSamples, sourceView from kernel-kit/image/input as source
#import resultHas, resultPosition, resultStoreSamples from kernel-kit/image/output as result
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (!resultHas(place)) {
    return;
  }
  let first = vec2u(resultPosition(place) * vec2i(1, 32) - sourceView.origin);
  let rows = min(32, u32(sourceView.size.y) - first.y);
  var words = vec4u();
  for (var row = 0u; row < rows; row++) {
    words |= (1 - (sourceSamples((first.y + row) * sourceView.pitch + first.x / 4) >> vec4u(7))) << vec4u(row);
  }
  resultStoreSamples(place, words);
}
