// A colour's luma, by the weights of BT.601.

fn lumaOf(color: vec3f) -> f32 {
  return dot(color, vec3f(0.299, 0.587, 0.114));
}

// The same, but a grey keeps its value to the last bit.
fn grayOf(color: vec3f) -> f32 {
  return select(lumaOf(color), color.g, all(color == color.ggg));
}
