// Reads the grid between its cells and levels.

#import binsPixel from kernel-kit/image/input as bins
#expect BANDS

var<uniform> cells: vec2i;
var<uniform> cellsPerPixel: vec2f;

// How much brighter a pixel's surroundings are than its own `brightness`. It is 0 where they are flat, and under 0.08.
fn surroundingsOver(brightness: f32, position: vec2i) -> f32 {
  let place = max((vec2f(position) + 0.5) * cellsPerPixel - 0.5, vec2f());
  let near = min(vec2i(place), cells - 1);
  let far = min(near + 1, cells - 1);
  let share = place - vec2f(near);
  let band = clamp(i32(BANDS * brightness), 0, BANDS - 1);
  let left = BANDS * near.x + band;
  let right = BANDS * far.x + band;
  let top = mix(binsPixel(vec2i(left, near.y)), binsPixel(vec2i(right, near.y)), share.x);
  let bottom = mix(binsPixel(vec2i(left, far.y)), binsPixel(vec2i(right, far.y)), share.x);
  let ends = mix(top, bottom, share.y);
  let sums = mix(ends.xy, ends.zw, BANDS * brightness - f32(band));
  return sums.y - brightness * sums.x;
}
