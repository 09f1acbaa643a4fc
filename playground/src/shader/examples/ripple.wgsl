// How far pixels move.
@range(0, 40) var<uniform> reach: i32 = 10;
// From one crest to the next, in pixels.
@range(10, 300) var<uniform> wavelength: f32 = 90;
// Whether the waves spread from the middle.
var<uniform> rings: bool = true;

// With a radius, a pixel may read its neighbours.
@radius(reach) @border(mirror)
fn pixel(color: vec4f, position: vec2i) -> vec4f {
  let away = vec2f(position - imageSize / 2) + 0.5;
  let along = select(away.y, length(away), rings);
  let direction = select(vec2f(1, 0), normalize(away), rings);
  let wave = sin(6.2832 * along / wavelength);
  let shift = vec2i(round(f32(reach) * wave * direction));
  return neighbor(shift.x, shift.y);
}
