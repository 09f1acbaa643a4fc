// How far the middle is turned, in degrees.
@range(-720, 720) var<uniform> angle: f32 = 200;
// Where the turning ends, as a share of the shorter side.
@range(0.1, 1) var<uniform> extent: f32 = 0.5;

// `sample` reads the picture anywhere, also between its pixels.
@border(mirror)
fn pixel(color: vec4f, position: vec2i) -> vec4f {
  let middle = vec2f(imageSize - 1) / 2;
  let away = vec2f(position) - middle;
  let nearness = saturate(1 - length(away) / (extent * f32(min(imageSize.x, imageSize.y))));
  let turn = radians(angle) * nearness * nearness;
  return sample(middle + mat2x2f(cos(turn), sin(turn), -sin(turn), cos(turn)) * away);
}
