// A dispatch with more workgroups in x or y than the device allows is folded into z, and a heavy one is cut into parts.
// These functions give the place in the whole grid. The last workgroups overshoot, so every kernel guards its edges.

#expect WORKGROUP_X, WORKGROUP_Y

var<uniform> gridFold: vec2u;
var<uniform> gridOrigin: vec2u;

fn workgroupAt(workgroupId: vec3u) -> vec2u {
  return gridOrigin + workgroupId.xy + workgroupId.z * gridFold;
}

fn threadAt(globalId: vec3u) -> vec2u {
  return globalId.xy + (gridOrigin + globalId.z * gridFold) * vec2u(WORKGROUP_X, WORKGROUP_Y);
}
