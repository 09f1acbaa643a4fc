// The entry point of a kernel that makes each quad of its result by itself, in `quadAt(place: vec2u) -> Quad`.

#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import resultHas, resultStore from ./output as result
#expect quadAt

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (resultHas(place)) {
    resultStore(place, quadAt(place));
  }
}
