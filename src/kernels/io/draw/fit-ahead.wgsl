// Does the fragment shader's work in a compute pass. fitted-ahead.wgsl reads the result.

#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import coveredSize from ./covered
#import shownAt from ./fitting

var<storage, read_write> shown: array<u32>;

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let pixel = threadAt(id);
  if (all(pixel < coveredSize)) {
    shown[pixel.y * coveredSize.x + pixel.x] = pack4x8unorm(shownAt(pixel));
  }
}
