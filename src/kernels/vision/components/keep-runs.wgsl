// Makes a mask of the runs for which `isKept(node)` holds.

#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import View from kernel-kit/image/pixels
#import firstNodeAt, firstRun, hasWord, wordAt from ./runs
#expect isKept

var<storage, read_write> result: array<u32>;
var<uniform> resultView: View;

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = vec2i(threadAt(id));
  if (!hasWord(place)) {
    return;
  }
  var rest = wordAt(place);
  var kept = 0u;
  for (var node = firstNodeAt(place); rest != 0; node++) {
    let run = firstRun(rest);
    kept |= select(0, run, isKept(node));
    rest ^= run;
  }
  result[4 * u32(place.y) * resultView.pitch + u32(place.x)] = kept;
}
