// Counts as histogram.wgsl does: in workgroup memory where the bins fit, and otherwise straight into the total.

#import ELEMENT_F32 from abi
#import ELEMENT, elementOf, keyOf from kernel-kit/array/elements
#import WORKGROUP_X from kernel-kit/workgroup/grid
#expect LOCAL_COUNTERS

var<storage, read> source: array<vec4u>;
var<storage, read> elementCount: u32;
var<storage, read> lastKeys: array<u32>;
var<storage, read_write> counts: array<atomic<u32>>;
var<workgroup> localCounts: array<atomic<u32>, max(LOCAL_COUNTERS, 1)>;
var<uniform> bins: u32;
var<uniform> firstKey: u32;
var<uniform> lastKey: u32;
var<uniform> binsPerHalf: f32;

// Halved, so that the widest range of floats does not overflow.
fn halfDistance(key: u32) -> f32 {
  if (ELEMENT == ELEMENT_F32) {
    return 0.5 * bitcast<f32>(elementOf(key)) - 0.5 * bitcast<f32>(elementOf(firstKey));
  }
  return 0.5 * f32(key - firstKey);
}

fn count(element: u32) {
  let key = keyOf(element);
  if (key < firstKey || key > lastKey) {
    return;
  }
  // Float arithmetic finds the bin or one near it, and the table makes that exact.
  var bin = min(u32(halfDistance(key) * binsPerHalf), bins - 1);
  while (key > lastKeys[bin]) {
    bin++;
  }
  while (bin > 0 && key <= lastKeys[bin - 1]) {
    bin--;
  }
  if (LOCAL_COUNTERS > 0) {
    atomicAdd(&localCounts[bin], 1);
  } else {
    atomicAdd(&counts[bin], 1);
  }
}

@compute @workgroup_size(WORKGROUP_X)
fn main(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(num_workgroups) workgroups: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  for (var vector = id.x; 4 * vector < elementCount; vector += workgroups.x * WORKGROUP_X) {
    let elements = source[vector];
    @unroll for (var i = 0; i < 4; i++) {
      if (4 * vector + u32(i) < elementCount) {
        count(elements[i]);
      }
    }
  }

  if (LOCAL_COUNTERS > 0) {
    workgroupBarrier();
    for (var bin = lane; bin < bins; bin += WORKGROUP_X) {
      let total = atomicLoad(&localCounts[bin]);
      if (total > 0) {
        atomicAdd(&counts[bin], total);
      }
    }
  }
}
