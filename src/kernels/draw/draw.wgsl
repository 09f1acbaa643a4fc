// Shows an image on a canvas, through its last run of pointwise steps. placement.ts explains the geometry.

var<uniform> placement: Placement;

struct Placement {
  // The corners of the canvas's covered part.
  near: vec2f,
  far: vec2f,
  origin: vec2f,
  stride: vec2f,
  box: vec2f,
}

// A box wider than this is sampled evenly, so that no one thread walks a whole photo and trips the driver's watchdog.
const MOST_TAPS = 64;

@fragment
fn main(@builtin(position) fragment: vec4f) -> @location(0) vec4f {
  if (any(fragment.xy < placement.near) || any(fragment.xy > placement.far)) {
    return vec4f();
  }
  // Measured from the pixel under the box's centre, so that the weights stay precise far into a large image.
  let point = placement.origin + (fragment.xy - placement.near) * placement.stride;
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
