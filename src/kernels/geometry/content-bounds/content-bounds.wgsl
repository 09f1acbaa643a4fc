// Finds the bounds of the pixels that differ from a background. Each thread strides through the picture.

#import backgroundPixel from kernel-kit/image/input as background
#import sourceQuad, sourceView from kernel-kit/image/input as source
#import pixelsInQuad from kernel-kit/image/pixels
#import WORKGROUP_X from kernel-kit/workgroup/grid

// The left and top edges with their bits inverted, then the right and bottom ones, so that each only grows from 0.
var<storage, read_write> edges: array<atomic<u32>, 4>;
var<uniform> tolerance: f32;

var<workgroup> groupEdges: array<atomic<u32>, 4>;

fn weighted(color: vec4f) -> vec4f {
  return vec4f(color.rgb * color.a, color.a);
}

@compute @workgroup_size(WORKGROUP_X)
fn main(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(num_workgroups) workgroups: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let plain = weighted(backgroundPixel(vec2i()));
  var own = vec4u();
  let quads = sourceView.pitch * u32(sourceView.size.y);
  for (var index = id.x; index < quads; index += workgroups.x * WORKGROUP_X) {
    let quad = sourceQuad(index);
    let pixels = pixelsInQuad(sourceView, index);
    let first = vec2u(sourceView.origin) + vec2u(4 * (index % sourceView.pitch), index / sourceView.pitch);
    @unroll for (var i = 0; i < 4; i++) {
      let position = first + vec2u(u32(i), 0);
      if (i < pixels && any(abs(weighted(quad[i]) - plain) > vec4f(tolerance))) {
        own = max(own, vec4u(~position, position + 1));
      }
    }
  }
  @unroll for (var i = 0; i < 4; i++) {
    atomicMax(&groupEdges[i], own[i]);
  }
  workgroupBarrier();
  if (lane < 4) {
    atomicMax(&edges[lane], atomicLoad(&groupEdges[lane]));
  }
}
