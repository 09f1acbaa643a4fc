// The distance between dots, in pixels.
@range(4, 40) var<uniform> pitch: f32 = 10;
// How much of the picture's own colour shows.
@range(0, 1) var<uniform> blend: f32 = 0.35;

// How much of one ink lies here, on a screen at its own angle.
fn ink(amount: f32, at: vec2f, degrees: f32) -> f32 {
  let turn = vec2f(cos(radians(degrees)), sin(radians(degrees)));
  let grid = mat2x2f(turn.x, turn.y, -turn.y, turn.x) * at / pitch;
  let away = length(fract(grid) - 0.5);
  return saturate((0.62 * sqrt(amount) - away) * pitch + 0.5);
}

fn pixel(color: vec4f, position: vec2i) -> vec4f {
  let at = vec2f(position);
  let need = 1 - color.rgb;
  let cyan = ink(need.r, at, 15);
  let magenta = ink(need.g, at, 75);
  let inks = vec3f(cyan, magenta, ink(need.b, at, 0));
  return vec4f(mix(1 - inks, color.rgb, blend), color.a);
}
