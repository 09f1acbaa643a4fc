// median-network.wgsl for one channel, whose window is loaded a word at a time.

#import loadWindow, windowSamples from kernel-kit/window/gray-window
#import resultHas, resultPosition, resultStoreSamples from kernel-kit/image/output as result
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import keysOf from kernels/filter/rank/keys
#import samplesOf from kernels/filter/rank/store-keys
#expect mediansOf, SIDE

const LINES = SIDE + 3;
const WINDOW_QUADS = (LINES + 3) / 4;
const WINDOW_ROWS = SIDE;

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (!resultHas(place)) {
    return;
  }
  let window = loadWindow(resultPosition(place) - SIDE / 2);
  var keys: array<u32, SIDE * LINES>;
  @unroll for (var x = 0; x < LINES; x++) {
    @unroll for (var y = 0; y < SIDE; y++) {
      keys[x * SIDE + y] = keysOf(windowSamples(window[y][x / 4]))[x % 4];
    }
  }
  resultStoreSamples(place, samplesOf(mediansOf(&keys)));
}
