// Looks up each index in the source. One that is out of range gives 0, and a negative one reads as too large.

#import threadAt, WORKGROUP_X from kernel-kit/workgroup/grid

var<storage, read> source: array<u32>;
var<storage, read> elementCount: u32;
var<storage, read> indices: array<vec4u>;
var<storage, read> indexCount: u32;
var<storage, read_write> result: array<vec4u>;

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let vector = threadAt(id).x;
  if (4 * vector >= indexCount) {
    return;
  }
  let isInRange = indices[vector] < vec4u(elementCount);
  let at = select(vec4u(), indices[vector], isInRange);
  result[vector] = select(vec4u(), vec4u(source[at.x], source[at.y], source[at.z], source[at.w]), isInRange);
}
