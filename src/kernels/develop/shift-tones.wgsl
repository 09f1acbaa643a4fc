// Lightens or darkens a colour, and never clips it: `shift` is added to ln(c / (1 − c)). So 0 and 1 stay where they are,
// as does anything outside them.

fn toneChange(value: f32, growth: f32) -> f32 {
  let c = saturate(value);
  return growth * c * (1 - c) / (1 + growth * c);
}

// The middle channel keeps its place between the other two, and so the hue stays.
fn shiftTones(color: vec3f, shift: f32) -> vec3f {
  let growth = exp(shift) - 1;
  let least = min(min(color.r, color.g), color.b);
  let most = max(max(color.r, color.g), color.b);
  let low = toneChange(least, growth);
  let slope = (toneChange(most, growth) - low) / max(most - least, 1e-6);
  return color + low + (color - least) * slope;
}
