// Gives every pixel its run's label, or 0, in reading order with no padding. A thread makes four.

#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import firstNodeAt, placeOf, rankOf, slotOf, wordAt from kernels/vision/components/runs

var<storage, read> labels: array<u32>;
var<storage, read_write> result: array<vec4u>;
var<uniform> imageSize: vec2u;

fn labelAt(pixel: vec2i) -> u32 {
  let place = placeOf(pixel);
  if (((wordAt(place) >> u32(pixel.x & 31)) & 1) == 0) {
    return 0;
  }
  return labels[slotOf(firstNodeAt(place) + rankOf(pixel))];
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = 4 * threadAt(id).x;
  if (first >= imageSize.x * imageSize.y) {
    return;
  }
  var pixel = vec2i(vec2u(first % imageSize.x, first / imageSize.x));
  var four = vec4u();
  @unroll for (var i = 0; i < 4; i++) {
    four[i] = labelAt(pixel);
    pixel = select(pixel + vec2i(1, 0), vec2i(0, pixel.y + 1), pixel.x + 1 == i32(imageSize.x));
  }
  result[first / 4] = four;
}
