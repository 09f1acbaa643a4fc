// An image as a canvas shows it, through its last run of pointwise steps. placement.ts explains the geometry.

#import sourceAt, sourceView from kernel-kit/image/input as source
#import premultiply from kernel-kit/image/pixels
#expect applyRun

var<uniform> placement: Placement;

struct Placement {
  origin: vec2f,
  stride: vec2f,
  box: vec2f,
}

// A box wider than this is sampled evenly, so that no one thread walks a whole photo and trips the driver's watchdog.
const MOST_TAPS = 64;

// `pixel` is counted from the corner of the canvas's covered part.
fn shownAt(pixel: vec2u) -> vec4f {
  // Measured from the pixel under the box's centre, so that the weights stay precise far into a large image.
  let point = placement.origin + (vec2f(pixel) + 0.5) * placement.stride;
  let middle = clamp(vec2i(point), vec2i(), sourceView.size - 1);
  let centre = saturate(point - vec2f(middle));
  let low = centre - placement.box / 2;
  let high = centre + placement.box / 2;
  let first = max(vec2i(floor(low)), -middle);
  let end = min(vec2i(ceil(high)), sourceView.size - middle);
  let skip = 1 + max(end - first - 1, vec2i()) / MOST_TAPS;

  var sum = vec4f();
  var total = 0.0;
  for (var y = first.y; y < end.y; y += skip.y) {
    for (var x = first.x; x < end.x; x += skip.x) {
      let tap = vec2i(x, y);
      let overlap = min(high, vec2f(tap + skip)) - max(low, vec2f(tap));
      let position = middle + tap;
      let color = saturate(applyRun(sourceAt(position.x, position.y), position));
      sum += overlap.x * overlap.y * premultiply(color);
      total += overlap.x * overlap.y;
    }
  }
  // A canvas takes premultiplied colour.
  return sum / total;
}
