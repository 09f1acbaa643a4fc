var<uniform> placement: LayerPlacement;

struct LayerPlacement {
  corner: vec2i,
  mode: i32,
  opacity: f32,
}

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let top = layerPixel(position - placement.corner);
  // The layer blends only as far as there is something under it.
  let blended = mix(top.rgb, blend(color.rgb, top.rgb, placement.mode), color.a);
  return over(vec4f(blended, saturate(top.a) * placement.opacity), color);
}
