// Makes an array from a formula, four elements to a thread. map-pass.ts writes `mappedVector`.

#import threadAt, WORKGROUP_X from kernel-kit/workgroup/grid
#expect mappedVector

var<storage, read_write> result: array<vec4u>;
var<uniform> vectorCount: u32;

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let at = threadAt(id).x;
  if (at < vectorCount) {
    result[at] = mappedVector(at);
  }
}
