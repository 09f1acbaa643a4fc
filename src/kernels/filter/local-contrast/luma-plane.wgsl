fn apply(color: vec4f, position: vec2i) -> vec4f {
  return vec4f(vec3f(lumaOf(color.rgb)), 1);
}
