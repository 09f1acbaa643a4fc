// The entry point of a kernel that makes each pixel of its result by itself, in `pixelAt(position: vec2i) -> vec4f`.
// The kernel takes it with `#import main from kernel-kit/image/each-pixel`.

#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import resultHas, resultPosition, resultStore from ./output as result
#import Quad from ./pixels
#expect pixelAt

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (!resultHas(place)) {
    return;
  }
  var quad: Quad;
  @unroll for (var i = 0; i < 4; i++) {
    quad[i] = pixelAt(resultPosition(place) + vec2i(i, 0));
  }
  resultStore(place, quad);
}
