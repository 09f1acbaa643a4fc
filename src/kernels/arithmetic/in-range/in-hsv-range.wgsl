// White where hue, saturation and value all lie in a range, and black elsewhere.

#import ColorRange from abi

// More than a hue's rounding error, in sixths of a turn, once it is scaled by value / chroma.
const HUE_MARGIN = 1.0 / (1 << 20);

var<uniform> range: ColorRange;

// In sixths of a turn, times the chroma.
fn scaledHue(color: vec3f, value: f32, chroma: f32) -> f32 {
  if (value == color.r) {
    return color.g - color.b + select(0, 6 * chroma, color.g < color.b);
  }
  return select(color.r - color.g + 4 * chroma, color.b - color.r + 2 * chroma, value == color.g);
}

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let value = max(color.r, max(color.g, color.b));
  let chroma = value - min(color.r, min(color.g, color.b));
  let degreesPerLevel = select(0, 60 / chroma, chroma > 0);
  let hsv = vec3f(scaledHue(color.rgb, value, chroma) * degreesPerLevel, select(0, chroma / value, value > 0), value);
  let margin = vec3f(HUE_MARGIN * abs(value) * degreesPerLevel, 0, 0);
  let above = hsv + margin >= range.low;
  let below = hsv - margin <= range.high;
  let hasHue = select(above.x & below.x, above.x | below.x, range.low.x > range.high.x);
  return vec4f(vec3f(f32(hasHue & all(above.yz & below.yz))), color.a);
}
