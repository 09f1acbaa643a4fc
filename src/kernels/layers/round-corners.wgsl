// Multiplies alpha by how much of each pixel a rounded rectangle of the image's size covers.

var<uniform> size: vec2f;
var<uniform> radius: f32;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let center = vec2f(position) + 0.5;
  // From the centre of the nearest corner's arc. Both parts are positive only in that corner.
  let outward = radius - min(center, size - center);
  let coverage = saturate(0.5 + radius - length(outward));
  return vec4f(color.rgb, color.a * select(1, coverage, all(outward > vec2f())));
}
