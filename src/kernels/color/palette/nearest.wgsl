// Finds a point's nearest entry in a palette by trying them all, which keeps a workgroup's threads in step.

var<storage, read> entries: array<vec4i>;
var<uniform> entryCount: u32;

// Of equally near ones, the first.
fn nearestTo(point: vec4i) -> u32 {
  var best = 0xffffffffu;
  for (var i = 0u; i < entryCount; i++) {
    let gap = point - entries[i];
    best = min(best, (u32(dot(gap, gap)) << 8) | i);
  }
  return best & 255;
}
