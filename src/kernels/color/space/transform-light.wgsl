// Takes each colour to light by one curve, through a matrix, and back by another curve.

#import decode, encode from ./curves

var<uniform> fromCurve: i32;
var<uniform> fromGamma: f32;
var<uniform> rows: mat3x4f;
var<uniform> mapsTones: u32;
var<uniform> toCurve: i32;
var<uniform> toGamma: f32;

// Up to a half, light stays as it is. From there the brightest channel x becomes 1 − 1 / 4x, which joins on smoothly and
// never reaches white. The other channels are scaled alike, which keeps the hue.
fn mapTones(light: vec3f) -> vec3f {
  let brightest = max(max(light.r, light.g), max(light.b, 0.5));
  return light * ((1 - 0.25 / brightest) / brightest);
}

fn apply(color: vec4f, position: vec2i) -> vec4f {
  var light = vec4f(decode(color.rgb, fromCurve, fromGamma), 0) * rows;
  if (mapsTones != 0) {
    light = mapTones(light);
  }
  return vec4f(encode(light, toCurve, toGamma), color.a);
}
