// How dark the corners become.
@range(0, 2) var<uniform> strength: f32 = 1;

fn pixel(color: vec4f, position: vec2i) -> vec4f {
  let away = (vec2f(position) + 0.5) / vec2f(imageSize) - 0.5;
  return vec4f(color.rgb * (1 - strength * dot(away, away)), color.a);
}
