// The blend modes of W3C Compositing and Blending.

#import BLEND_DARKEN, BLEND_LIGHTEN, BLEND_MULTIPLY, BLEND_OVERLAY, BLEND_SCREEN from abi
#import BLEND_COLOR_BURN, BLEND_COLOR_DODGE, BLEND_DIFFERENCE, BLEND_EXCLUSION, BLEND_HARD_LIGHT, BLEND_SOFT_LIGHT from abi
#import BLEND_COLOR, BLEND_HUE, BLEND_LUMINOSITY, BLEND_SATURATION from abi
#import chromaOf, greatestOf, leastOf from kernel-kit/color/channels

fn blend(bottom: vec3f, top: vec3f, mode: i32) -> vec3f {
  switch (mode) {
    case BLEND_MULTIPLY: { return bottom * top; }
    case BLEND_SCREEN: { return screen(bottom, top); }
    case BLEND_OVERLAY: { return hardLight(top, bottom); }
    case BLEND_DARKEN: { return min(bottom, top); }
    case BLEND_LIGHTEN: { return max(bottom, top); }
    case BLEND_COLOR_DODGE: { return boundedRatio(bottom, 1 - top); }
    case BLEND_COLOR_BURN: { return 1 - boundedRatio(1 - bottom, top); }
    case BLEND_HARD_LIGHT: { return hardLight(bottom, top); }
    case BLEND_SOFT_LIGHT: { return softLight(bottom, top); }
    case BLEND_DIFFERENCE: { return abs(bottom - top); }
    case BLEND_EXCLUSION: { return bottom + top - 2 * bottom * top; }
    case BLEND_HUE, BLEND_SATURATION, BLEND_COLOR, BLEND_LUMINOSITY: { return recombine(bottom, top, mode); }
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
  let hue = select(bottom, top, mode == BLEND_HUE || mode == BLEND_COLOR);
  let chroma = chromaOf(select(bottom, top, mode == BLEND_SATURATION || mode == BLEND_COLOR));
  let luminosity = luminosityOf(select(bottom, top, mode == BLEND_LUMINOSITY));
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
