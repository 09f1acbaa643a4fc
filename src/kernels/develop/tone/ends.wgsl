// Moves the two ends of the range of tones.

// How far values above the knee are drawn back under white.
var<uniform> recovery: f32;
var<uniform> whites: f32;
var<uniform> blacks: f32;

const KNEE = 0.85;

// Both changes go by the brightest channel and scale all three alike, which keeps the hue.
fn topGain(most: f32) -> f32 {
  let excess = max(most - KNEE, 0);
  let shoulder = 1 - recovery * excess * excess / ((excess + 1 - KNEE) * max(most, KNEE));
  let level = saturate(most * shoulder);
  return shoulder * (1 + 0.2 * whites * level * level);
}

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let scaled = color.rgb * topGain(max(max(color.r, color.g), color.b));
  let c = saturate(scaled);
  // Deepening fades out towards 0, so that dark values stay apart.
  let toe = select(vec3f(1), c / (c + 0.15), blacks < 0);
  return vec4f(scaled + 0.12 * blacks * toe * (1 - c) * (1 - c) * (1 - c), color.a);
}
