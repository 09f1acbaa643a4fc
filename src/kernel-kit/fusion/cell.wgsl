// A fused run over one cell. The source and the result may each hold more than the cell, in whole quads round it.

#import sourceQuad, sourceView from kernel-kit/image/input as source
#import resultStore, resultView from kernel-kit/image/output as result
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import applyToQuad from ./apply-to-quad

var<uniform> cellOrigin: vec2i;
var<uniform> cellSize: vec2i;

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  const QUAD = vec2i(4, 1);
  let offset = vec2i(threadAt(id)) * QUAD;
  if (any(offset >= cellSize)) {
    return;
  }
  let position = cellOrigin + offset;
  let place = vec2u((position - sourceView.origin) / QUAD);
  let quad = applyToQuad(sourceQuad(place.y * sourceView.pitch + place.x), position);
  resultStore(vec2u((position - resultView.origin) / QUAD), quad);
}
