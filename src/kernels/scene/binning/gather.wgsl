// Copies the positions in the order of the tiles' lists, so that a renderer reads each tile's in one run.

#import threadAt, WORKGROUP_X from kernel-kit/workgroup/grid
#expect particleCount, positionOf

var<storage, read> order: array<u32>;
var<storage, read_write> positions: array<vec2f>;

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = threadAt(id).x;
  if (i < particleCount) {
    positions[i] = positionOf(order[i]);
  }
}
