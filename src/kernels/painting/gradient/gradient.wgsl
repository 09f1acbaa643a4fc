// A colour for each position, whatever the image held. The stops' colours are multiplied by their alpha.

#import MOST_STOPS from abi

var<uniform> origin: vec2f;
// An offset from the origin, times this, has two parts. The place is their sum along a line, and their length in a circle.
var<uniform> scale: vec2f;
var<uniform> isRadial: u32;
var<uniform> stopCount: i32;
var<uniform> stopColors: array<vec4f, MOST_STOPS>;
// Where the ramp from each stop to the next starts, and its steepness.
var<uniform> ramps: array<vec4f, MOST_STOPS>;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let parts = (vec2f(position) - origin) * scale;
  let place = select(parts.x + parts.y, length(parts), isRadial != 0);
  var mixed = stopColors[0];
  for (var i = 0; i + 1 < stopCount; i++) {
    let share = saturate((place - ramps[i].x) * ramps[i].y);
    mixed = select(mixed + (stopColors[i + 1] - mixed) * share, stopColors[i + 1], share == 1);
  }
  return vec4f(select(vec3f(), mixed.rgb / mixed.a, mixed.a > 0), mixed.a);
}
