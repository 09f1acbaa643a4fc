// A round of k-means on the pixels themselves. For each entry it sums the gaps from it to the points that are nearest
// to it, and counts those. The gaps mostly cancel, so sums of 32 bits come out right even where they wrap on the way.

#import sourceBytes, sourceView from kernel-kit/image/input as source
#import pixelsInQuad from kernel-kit/image/pixels
#import WORKGROUP_X from kernel-kit/workgroup/grid
#import entries, entryCount, nearestTo from ./nearest
#import isClear, pointOf from ./points

// The four sums, and then the count.
const FIELDS = 5u;

var<storage, read_write> sums: array<atomic<i32>>;
var<workgroup> localSums: array<atomic<i32>, FIELDS * 256>;

@compute @workgroup_size(WORKGROUP_X)
fn main(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(num_workgroups) workgroups: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  for (var index = id.x; index < sourceView.pitch * u32(sourceView.size.y); index += workgroups.x * WORKGROUP_X) {
    let words = sourceBytes(index);
    for (var i = 0; i < pixelsInQuad(sourceView, index); i++) {
      if (isClear(words[i])) {
        continue;
      }
      let point = pointOf(words[i]);
      let entry = nearestTo(point);
      let gap = point - entries[entry];
      for (var axis = 0u; axis < 4; axis++) {
        atomicAdd(&localSums[FIELDS * entry + axis], gap[axis]);
      }
      atomicAdd(&localSums[FIELDS * entry + 4], 1);
    }
  }

  workgroupBarrier();
  for (var index = lane; index < FIELDS * entryCount; index += WORKGROUP_X) {
    atomicAdd(&sums[index], atomicLoad(&localSums[index]));
  }
}
