// Turns, saturates and lightens a colour by the settings of the two hues that it lies between.

#import movedInOklab, toOklab from ../oklab

const HUES = 8;

var<uniform> toCones: mat3x3f;
var<uniform> fromCones: mat3x3f;
// Each hue's direction in the a, b plane, anticlockwise, and then the next one's.
var<uniform> sectors: array<vec4f, HUES>;
// The tangent of half the turn, and the changes of chroma and of lightness.
var<uniform> settings: array<vec3f, HUES>;

fn sineBetween(first: vec2f, second: vec2f) -> f32 {
  return first.x * second.y - first.y * second.x;
}

// Products place a hue within its sector, as a card's sines and arctangents are too coarse for 16 bits.
fn settingFor(ab: vec2f) -> vec3f {
  var setting = vec3f();
  for (var i = 0; i < HUES; i++) {
    let past = sineBetween(sectors[i].xy, ab);
    let ahead = sineBetween(ab, sectors[i].zw);
    let blend = mix(settings[i], settings[(i + 1) % HUES], smoothstep(0, 1, past / max(past + ahead, 1e-20)));
    // Sectors overlap by a hair, so that rounding leaves no hue out.
    setting = select(setting, blend, min(past, ahead) > -1e-7);
  }
  return setting;
}

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let lab = toOklab(color.rgb, toCones);
  let setting = settingFor(lab.yz);
  let t = setting.x;
  let turned = ((1 - t * t) * lab.yz + 2 * t * vec2f(-lab.z, lab.y)) / (1 + t * t);
  // A near-grey's hue is mostly noise, which a change of lightness would show.
  let vividness = smoothstep(0, 0.2, length(lab.yz) / max(lab.x, 0.2));
  let mixed = (1 + setting.z * vividness) * vec3f(lab.x, (1 + setting.y) * turned);
  return vec4f(movedInOklab(color.rgb, lab, mixed, fromCones), color.a);
}
