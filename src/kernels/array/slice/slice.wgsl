// Copies the elements from `start` up to `end`, either of which counts from the array's end if it is negative.

#import threadAt, WORKGROUP_X from kernel-kit/workgroup/grid

var<storage, read> source: array<u32>;
var<storage, read> elementCount: u32;
var<storage, read_write> result: array<vec4u>;
var<storage, read_write> resultCount: u32;
var<uniform> start: i32;
var<uniform> end: i32;

fn placeOf(index: i32) -> u32 {
  let length = i32(elementCount);
  return u32(clamp(select(index, index + length, index < 0), 0, length));
}

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let vector = threadAt(id).x;
  let first = placeOf(start);
  let count = max(first, placeOf(end)) - first;
  if (vector == 0) {
    resultCount = count;
  }
  if (4 * vector < count) {
    let at = min(first + 4 * vector + vec4u(0, 1, 2, 3), vec4u(elementCount - 1));
    result[vector] = vec4u(source[at.x], source[at.y], source[at.z], source[at.w]);
  }
}
