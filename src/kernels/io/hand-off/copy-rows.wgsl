// Copies rows between two pitches. All distances are in words, since a caller's rows need not be aligned any further.

#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid

var<storage, read> source: array<u32>;
var<storage, read_write> result: array<u32>;
var<uniform> rows: Rows;

struct Rows {
  size: vec2u,
  // The start and the pitch.
  inSource: vec2u,
  inResult: vec2u,
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id) * vec2u(4, 1);
  if (place.y >= rows.size.y) {
    return;
  }
  let line = vec2u(1, place.y);
  for (var x = place.x; x < min(place.x + 4, rows.size.x); x++) {
    result[dot(rows.inResult, line) + x] = source[dot(rows.inSource, line) + x];
  }
}
