// Finishes box-rows.wgsl as a blur.

fn finish(mean: vec4f, position: vec2i) -> vec4f {
  return mean;
}
