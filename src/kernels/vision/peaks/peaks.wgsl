// Lists the local maxima that are over a threshold. They are few, so each takes its place from one counter.

#import Moments from abi
#import sourceAt, sourceValues, sourceView from kernel-kit/image/input as source
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid

var<storage, read> moments: Moments;
var<storage, read_write> peaks: array<vec2u>;
var<storage, read_write> count: atomic<u32>;
var<uniform> least: f32;
var<uniform> share: f32;

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  let size = sourceView.size;
  let first = vec2i(place) * vec2i(4, 1);
  if (first.x >= size.x || first.y < 1 || first.y >= size.y - 1) {
    return;
  }
  let values = sourceValues(place.y * sourceView.pitch + place.x);
  let xs = first.x + vec4i(0, 1, 2, 3);
  var isPeak = (values > vec4f(max(least, share * moments.most.r))) & (xs >= vec4i(1)) & (xs < vec4i(size.x - 1));
  if (!any(isPeak)) {
    return;
  }
  @unroll for (var down = 0; down < 3; down++) {
    let y = first.y + down - 1;
    let row = sourceValues(u32(y) * sourceView.pitch + place.x);
    let left = vec4f(sourceAt(max(first.x - 1, 0), y).r, row.xyz);
    let right = vec4f(row.yzw, sourceAt(min(first.x + 4, size.x - 1), y).r);
    isPeak &= values >= max(row, max(left, right));
  }
  @unroll for (var i = 0; i < 4; i++) {
    if (isPeak[i]) {
      peaks[atomicAdd(&count, 1)] = vec2u(u32(first.y * size.x + xs[i]), bitcast<u32>(values[i]));
    }
  }
}
