// A Gaussian blur of the grid's cells along one axis, each band by itself.

#import binsPixel from kernel-kit/image/input as bins
#expect BANDS, REACH

var<uniform> cells: vec2i;
var<uniform> direction: vec2i;
// −1 / 2σ², in cells.
var<uniform> falloff: f32;

fn pixelAt(position: vec2i) -> vec4f {
  let cell = vec2i(position.x / BANDS, position.y);
  var sum = vec4f();
  var total = 0.0;
  for (var i = -REACH; i <= REACH; i++) {
    let other = clamp(cell + i * direction, vec2i(), cells - 1);
    let weight = exp(falloff * f32(i * i));
    sum += weight * binsPixel(vec2i(BANDS * other.x + position.x % BANDS, other.y));
    total += weight;
  }
  return sum / total;
}
