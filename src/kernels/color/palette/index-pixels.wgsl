// Gives each pixel the index of its nearest entry, and a clear pixel the one after the last.
//
// Dithering mixes in the entry that lies beyond the pixel's colour, in the share that brings the mean nearest to it.
// Which pixels take it depends on their place alone, so what stands still in an animation does not shimmer.

#import FULL_DITHER, OPAQUE_ALPHA from abi
#import sourceBytes, sourceView from kernel-kit/image/input as source
#import resultHas, resultPosition, resultStoreSamples from kernel-kit/image/output as result
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import entries, entryCount, nearestTo from ./nearest
#import isClear, pointOf from ./points

var<uniform> dither: i32;
// The row of the whole picture at which this image starts.
var<uniform> top: i32;

// Bayer's matrix of 8×8, from 0 to 63. Its period suits LZW and Deflate far better than noise does.
fn thresholdAt(position: vec2i) -> i32 {
  let crossed = position.x ^ position.y;
  let y = position.y;
  return ((crossed & 1) << 5) | ((y & 1) << 4) | ((crossed & 2) << 2) | ((y & 2) << 1) | ((crossed & 4) >> 1) | ((y & 4) >> 2);
}

// A far entry would show as specks, so one that lies on the way to it takes its place.
fn entryBeyond(gap: vec4i, nearest: u32) -> u32 {
  var beyond = nearest;
  for (var reach = 3; reach <= 27 && beyond == nearest; reach *= 3) {
    beyond = nearestTo(clamp(entries[nearest] + reach * gap, vec4i(), vec4i(255, 255, 255, OPAQUE_ALPHA)));
  }
  for (var halvings = 0; halvings < 4; halvings++) {
    let between = nearestTo((entries[nearest] + entries[beyond]) / 2);
    if (between == nearest || between == beyond) {
      break;
    }
    beyond = between;
  }
  return beyond;
}

fn indexOf(word: u32, position: vec2i) -> u32 {
  if (isClear(word)) {
    return entryCount;
  }
  let point = pointOf(word);
  let nearest = nearestTo(point);
  if (dither == 0) {
    return nearest;
  }
  let gap = point - entries[nearest];
  let beyond = entryBeyond(gap, nearest);
  let step = entries[beyond] - entries[nearest];
  let takesIt = (2 * thresholdAt(position) + 1) * FULL_DITHER * dot(step, step) < 128 * dither * dot(gap, step);
  return select(nearest, beyond, takesIt);
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (!resultHas(place)) {
    return;
  }
  let start = resultPosition(place);
  let inSource = vec2u(start - sourceView.origin);
  let words = sourceBytes(inSource.y * sourceView.pitch + inSource.x / 4);
  var indices = vec4u();
  for (var i = 0; i < 4; i++) {
    indices[i] = indexOf(words[i], start + vec2i(i, top)) & 255;
  }
  resultStoreSamples(place, indices);
}
