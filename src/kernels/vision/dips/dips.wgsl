// A thread goes along a row or a column of RGBA bytes and back, and lowers the result to the greatest value so far.

#import unpackU8 from kernel-kit/image/pixels
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid

var<storage, read> source: array<u32>;
var<storage, read_write> result: array<u32>;
var<uniform> lines: u32;
// In pixels: from one line to the next, and from one of a line's `count` pixels to the next.
var<uniform> between: u32;
var<uniform> step: u32;
var<uniform> count: u32;
var<uniform> isFirst: u32;
var<uniform> least: f32;

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let line = threadAt(id).x;
  if (line >= lines) {
    return;
  }
  var greatest = vec4f();
  for (var i = 0u; i < count; i++) {
    let at = line * between + i * step;
    greatest = max(greatest, unpackU8(source[at]));
    result[at] = pack4x8unorm(select(min(greatest, unpackU8(result[at])), greatest, isFirst != 0));
  }
  let lowest = least * greatest;
  greatest = vec4f();
  for (var i = count; i > 0; i--) {
    let at = line * between + (i - 1) * step;
    greatest = max(greatest, unpackU8(source[at]));
    result[at] = pack4x8unorm(max(lowest, min(greatest, unpackU8(result[at]))));
  }
}
