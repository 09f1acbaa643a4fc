var<storage, read> level: u32;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  return vec4f(vec3f(f32(lumaLevel(levelsOf(color, FORMAT)) > level)), color.a);
}
