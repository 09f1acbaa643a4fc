// A fused run of pointwise steps. `applyRun` is put together in run.ts.

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (!resultHas(place)) {
    return;
  }
  let quad = sourceQuad(place.y * sourceView.pitch + place.x);
  let position = resultPosition(place);
  resultStore(place, Quad(
    applyRun(quad[0], position),
    applyRun(quad[1], position + vec2i(1, 0)),
    applyRun(quad[2], position + vec2i(2, 0)),
    applyRun(quad[3], position + vec2i(3, 0)),
  ));
}
