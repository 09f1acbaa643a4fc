// Luma as a whole number, from the colour's 8-bit levels. NaN counts as 0.

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let levels = floor(255 * select(vec3f(), min(color.rgb, vec3f(1)), color.rgb > vec3f()) + 0.5);
  // The sum is exact, and the extra half keeps the division's error from changing its floor.
  let luma = floor((dot(levels, vec3f(299, 587, 114)) + 500.5) * 0.001);
  return vec4f(vec3f(luma * (1.0 / 255)), 1);
}
