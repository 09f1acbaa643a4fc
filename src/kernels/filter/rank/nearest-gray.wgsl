// three-by-three.wgsl for ranking one channel. A sample's lanes are four pixels side by side, so one triple serves a quad.

#import loadWindow, WindowRow, windowSamples from kernel-kit/window/gray-window
#import resultHas, resultPosition, resultStoreSamples from kernel-kit/image/output as result
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import keysOf, Sample from ./keys
#import samplesOf from ./store-keys
#expect ROWS, Triple, tripleOf, windowOf

const WINDOW_QUADS = 2;
const WINDOW_ROWS = ROWS + 2;

// `row` starts one pixel to the left of the quad.
fn tripleOfRow(row: WindowRow) -> Triple {
  let left = keysOf(windowSamples(row[0]));
  let right = keysOf(windowSamples(row[1]));
  return tripleOf(left, Sample(left.yzw, right.x), Sample(left.zw, right.xy));
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = threadAt(id) * vec2u(1, ROWS);
  if (!resultHas(first)) {
    return;
  }
  var window = loadWindow(resultPosition(first) - 1);
  var above = tripleOfRow(window[0]);
  var middle = tripleOfRow(window[1]);
  @unroll for (var y = 0; y < ROWS; y++) {
    let below = tripleOfRow(window[y + 2]);
    let place = first + vec2u(0, u32(y));
    if (resultHas(place)) {
      resultStoreSamples(place, samplesOf(windowOf(above, middle, below)));
    }
    above = middle;
    middle = below;
  }
}
