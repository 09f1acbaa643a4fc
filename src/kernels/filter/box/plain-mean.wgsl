// Leaves a mean as it is.

fn finish(mean: vec4f, position: vec2i) -> vec4f {
  return mean;
}
