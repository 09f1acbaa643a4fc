// The slope of a window's line where each channel is its own guide.

var<uniform> epsilon: f32;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let variance = max(color.rgb, vec3f());
  return vec4f(variance / (variance + epsilon), 1);
}
