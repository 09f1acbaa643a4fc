// The mean of each window's column, and its spread: the sum of its squared distances from that mean. Sums are taken
// about the column's own first pixel, so that f32 loses little of a faint texture, and a flat column has exactly none.

#import sourceValues, sourceView from kernel-kit/image/input as source
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import grid from ./blocks

var<storage, read_write> columns: array<vec4f>;

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (place.x >= sourceView.pitch || i32(place.y) > grid.imageSize.y - grid.templateSize.y) {
    return;
  }
  let first = place.y * sourceView.pitch + place.x;
  let pivot = sourceValues(first);
  var sum = vec4f();
  var squares = vec4f();
  for (var row = 1u; row < u32(grid.templateSize.y); row++) {
    let difference = sourceValues(first + row * sourceView.pitch) - pivot;
    sum += difference;
    squares += difference * difference;
  }
  let shift = sum / f32(grid.templateSize.y);
  let mean = pivot + shift;
  let spread = squares - sum * shift;
  columns[2 * first] = vec4f(mean.x, spread.x, mean.y, spread.y);
  columns[2 * first + 1] = vec4f(mean.z, spread.z, mean.w, spread.w);
}
