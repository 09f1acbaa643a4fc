// The blend modes of W3C Compositing and Blending, numbered as in composite.ts.
const MULTIPLY = 1;
const SCREEN = 2;
const OVERLAY = 3;
const DARKEN = 4;
const LIGHTEN = 5;
const COLOR_DODGE = 6;
const COLOR_BURN = 7;
const HARD_LIGHT = 8;
const SOFT_LIGHT = 9;
const DIFFERENCE = 10;
const EXCLUSION = 11;
const HUE = 12;
const SATURATION = 13;
const COLOR = 14;
const LUMINOSITY = 15;

fn blend(bottom: vec3f, top: vec3f, mode: i32) -> vec3f {
  switch (mode) {
    case MULTIPLY: { return bottom * top; }
    case SCREEN: { return screen(bottom, top); }
    case OVERLAY: { return hardLight(top, bottom); }
    case DARKEN: { return min(bottom, top); }
    case LIGHTEN: { return max(bottom, top); }
    case COLOR_DODGE: { return boundedRatio(bottom, 1 - top); }
    case COLOR_BURN: { return 1 - boundedRatio(1 - bottom, top); }
    case HARD_LIGHT: { return hardLight(bottom, top); }
    case SOFT_LIGHT: { return softLight(bottom, top); }
    case DIFFERENCE: { return abs(bottom - top); }
    case EXCLUSION: { return bottom + top - 2 * bottom * top; }
    case HUE, SATURATION, COLOR, LUMINOSITY: { return recombine(bottom, top, mode); }
    default: { return top; }
  }
}

fn screen(bottom: vec3f, top: vec3f) -> vec3f {
  return bottom + top - bottom * top;
}

fn hardLight(bottom: vec3f, top: vec3f) -> vec3f {
  return select(screen(bottom, 2 * top - 1), 2 * bottom * top, top <= vec3f(0.5));
}

fn softLight(bottom: vec3f, top: vec3f) -> vec3f {
  let lifted = select(sqrt(bottom), ((16 * bottom - 12) * bottom + 4) * bottom, bottom <= vec3f(0.25));
  return bottom + (2 * top - 1) * select(lifted - bottom, bottom * (1 - bottom), top <= vec3f(0.5));
}

// part / whole, kept in 0..1. No part gives 0, whatever the whole.
fn boundedRatio(part: vec3f, whole: vec3f) -> vec3f {
  return select(select(part / whole, vec3f(1), part >= whole), vec3f(), part <= vec3f());
}

// These modes take hue, saturation and luminosity each from one of the two colours.
fn recombine(bottom: vec3f, top: vec3f, mode: i32) -> vec3f {
  let hue = select(bottom, top, mode == HUE || mode == COLOR);
  let chroma = chromaOf(select(bottom, top, mode == SATURATION || mode == COLOR));
  let luminosity = luminosityOf(select(bottom, top, mode == LUMINOSITY));
  let shade = hue - leastOf(hue);
  let tint = (shade - luminosityOf(shade)) * select(0, chroma / chromaOf(hue), chromaOf(hue) > 0);
  // A tint that would leave 0..1 is weakened, which keeps its hue and the luminosity.
  let room = vec2f(luminosity, 1 - luminosity);
  let reach = vec2f(-leastOf(tint), greatestOf(tint));
  let fit = select(vec2f(1), room / reach, (reach > room) & (reach > vec2f()));
  return luminosity + tint * fit.x * fit.y;
}

fn luminosityOf(color: vec3f) -> f32 {
  return dot(color, vec3f(0.3, 0.59, 0.11));
}
