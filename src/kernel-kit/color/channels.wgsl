// The least and the greatest of a colour's channels, and the distance between them.

fn leastOf(color: vec3f) -> f32 {
  return min(color.r, min(color.g, color.b));
}

fn greatestOf(color: vec3f) -> f32 {
  return max(color.r, max(color.g, color.b));
}

fn chromaOf(color: vec3f) -> f32 {
  return greatestOf(color) - leastOf(color);
}
