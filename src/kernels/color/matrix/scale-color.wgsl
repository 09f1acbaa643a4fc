var<uniform> line: Line;

struct Line {
  scale: f32,
  offset: f32,
}

fn apply(color: vec4f, position: vec2i) -> vec4f {
  return vec4f(color.rgb * line.scale + line.offset, color.a);
}
