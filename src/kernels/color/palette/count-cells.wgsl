// Counts the pixels in each cell of the colour cube. There are too many cells for workgroup memory, so threads add
// straight to the total, and each adds a run of one cell at once, since flat pictures would contend for it.

#import OPAQUE_ALPHA, OPAQUE_CELLS from abi
#import sourceBytes, sourceView from kernel-kit/image/input as source
#import pixelsInQuad from kernel-kit/image/pixels
#import WORKGROUP_X from kernel-kit/workgroup/grid
#import isClear, pointOf from ./points

var<storage, read_write> counts: array<atomic<u32>>;

fn cellOf(point: vec4i) -> i32 {
  if (point.a == OPAQUE_ALPHA) {
    return dot(point.rgb >> vec3u(2), vec3i(1, 1 << 6, 1 << 12));
  }
  return OPAQUE_CELLS + dot(point >> vec4u(4, 4, 4, 3), vec4i(1, 1 << 4, 1 << 8, 1 << 12));
}

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
  var runCell = 0;
  var runLength = 0u;
  for (var index = id.x; index < sourceView.pitch * u32(sourceView.size.y); index += workgroups.x * WORKGROUP_X) {
    let words = sourceBytes(index);
    for (var i = 0; i < pixelsInQuad(sourceView, index); i++) {
      if (isClear(words[i])) {
        continue;
      }
      let cell = cellOf(pointOf(words[i]));
      if (cell != runCell && runLength > 0) {
        atomicAdd(&counts[runCell], runLength);
        runLength = 0;
      }
      runCell = cell;
      runLength++;
    }
  }
  if (runLength > 0) {
    atomicAdd(&counts[runCell], runLength);
  }
}
