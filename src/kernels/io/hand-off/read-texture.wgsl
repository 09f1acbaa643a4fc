var texture: texture_2d<f32>;

fn texel(position: vec2i) -> vec4f {
  let color = textureLoad(texture, min(position, resultView.size - 1), 0);
  // The hardware decodes an sRGB texture to linear light, and images hold the encoded values.
  return vec4f(select(color.rgb, toEncoded(color.rgb), SRGB), color.a);
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (resultHas(place)) {
    let at = resultPosition(place);
    resultStore(place, Quad(texel(at), texel(at + vec2i(1, 0)), texel(at + vec2i(2, 0)), texel(at + vec2i(3, 0))));
  }
}
