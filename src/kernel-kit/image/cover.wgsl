// The vertex stage of every render pass: one triangle that covers the texture.

@vertex
fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(select(vec2f(-1), vec2f(3), vec2u(index) == vec2u(1, 2)), 0, 1);
}
