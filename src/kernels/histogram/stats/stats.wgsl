// Each workgroup summarises its share of the picture.

#import Moments from abi
#import sourceQuad, sourceView from kernel-kit/image/input as source
#import pixelsInQuad from kernel-kit/image/pixels
#import WORKGROUP_X from kernel-kit/workgroup/grid
#import mergeWorkgroup, scratch from ./moments

var<storage, read_write> parts: array<Moments>;

@compute @workgroup_size(WORKGROUP_X)
fn main(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) workgroups: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  // Sums are taken about the thread's first pixel, so that they stay small where the picture is nearly flat.
  var own: Moments;
  var pivot: vec4f;
  var sum: vec4f;
  let quads = sourceView.pitch * u32(sourceView.size.y);
  for (var index = id.x; index < quads; index += workgroups.x * WORKGROUP_X) {
    let quad = sourceQuad(index);
    let pixels = pixelsInQuad(sourceView, index);
    @unroll for (var i = 0; i < 4; i++) {
      let color = quad[i];
      if (i < pixels && color.a > 0) {
        if (own.count == 0) {
          pivot = color;
          own.least = color;
          own.most = color;
        }
        own.count++;
        own.least = min(own.least, color);
        own.most = max(own.most, color);
        sum += color - pivot;
        own.squares += (color - pivot) * (color - pivot);
      }
    }
  }
  let shift = sum / f32(max(own.count, 1));
  own.mean = pivot + shift;
  own.squares = max(own.squares - sum * shift, vec4f());

  mergeWorkgroup(own, lane);
  if (lane == 0) {
    parts[workgroup.x] = scratch[0];
  }
}
