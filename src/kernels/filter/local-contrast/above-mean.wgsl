// How far below the mean a pixel may be, and still count as above it.
var<uniform> strength: f32;

// A transparent border counts as black, and the mean has divided by its share.
fn apply(mean: vec4f, position: vec2i) -> vec4f {
  let color = originalPixel(position);
  return vec4f(vec3f(f32(lumaOf(color.rgb) - mean.r * mean.a > -strength)), color.a);
}
