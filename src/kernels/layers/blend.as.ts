// The blend modes, as in blend.wgsl. Each replaces the colours of the span `top` with their blend over `bottom`.

import {
  BLEND_COLOR,
  BLEND_COLOR_BURN,
  BLEND_COLOR_DODGE,
  BLEND_DARKEN,
  BLEND_DIFFERENCE,
  BLEND_HARD_LIGHT,
  BLEND_HUE,
  BLEND_LIGHTEN,
  BLEND_LUMINOSITY,
  BLEND_MULTIPLY,
  BLEND_NORMAL,
  BLEND_OVERLAY,
  BLEND_SATURATION,
  BLEND_SCREEN,
  BLEND_SOFT_LIGHT,
} from '../../generated/abi.as';
import { chromaOf, greatestOf, leastOf, mix } from '../../kernel-kit/color/channels.as';
import { ALPHA, BLUE, GREEN, RED } from '../../kernel-kit/image/span.as';
import { addProduct } from '../../kernel-kit/math/vectors.as';

/** The layer blends only as far as there is something under it. */
export function blendSpan(bottom: usize, top: usize, count: i32, mode: i32): void {
  if (mode == BLEND_NORMAL) return;
  if (mode >= BLEND_HUE) {
    for (let offset = 0; offset < count * 4; offset += 16) recombine(bottom + offset, top + offset, mode);
    return;
  }
  for (let plane = RED; plane <= BLUE; plane += GREEN - RED) {
    for (let offset = 0; offset < count * 4; offset += 16) {
      const at = top + plane + offset;
      const blended = blendChannel(v128.load(bottom + plane + offset), v128.load(at), mode);
      v128.store(at, mix(v128.load(at), blended, v128.load(bottom + offset, ALPHA)));
    }
  }
}

function blendChannel(bottom: v128, top: v128, mode: i32): v128 {
  switch (mode) {
    case BLEND_MULTIPLY:
      return f32x4.mul(bottom, top);
    case BLEND_SCREEN:
      return screen(bottom, top);
    case BLEND_OVERLAY:
      return hardLight(top, bottom);
    case BLEND_DARKEN:
      return f32x4.pmin(bottom, top);
    case BLEND_LIGHTEN:
      return f32x4.pmax(bottom, top);
    case BLEND_COLOR_DODGE:
      return boundedRatio(bottom, complement(top));
    case BLEND_COLOR_BURN:
      return complement(boundedRatio(complement(bottom), top));
    case BLEND_HARD_LIGHT:
      return hardLight(bottom, top);
    case BLEND_SOFT_LIGHT:
      return softLight(bottom, top);
    case BLEND_DIFFERENCE:
      return f32x4.abs(f32x4.sub(bottom, top));
    default:
      return f32x4.sub(screen(bottom, top), f32x4.mul(bottom, top));
  }
}

function complement(value: v128): v128 {
  return f32x4.sub(f32x4.splat(1), value);
}

function screen(bottom: v128, top: v128): v128 {
  return f32x4.sub(f32x4.add(bottom, top), f32x4.mul(bottom, top));
}

function hardLight(bottom: v128, top: v128): v128 {
  const doubled = f32x4.add(top, top);
  const lighter = screen(bottom, f32x4.sub(doubled, f32x4.splat(1)));
  return v128.bitselect(f32x4.mul(bottom, doubled), lighter, f32x4.le(doubled, f32x4.splat(1)));
}

function softLight(bottom: v128, top: v128): v128 {
  const cubic = f32x4.mul(
    addProduct(f32x4.splat(4), addProduct(f32x4.splat(-12), f32x4.splat(16), bottom), bottom),
    bottom,
  );
  const lifted = v128.bitselect(cubic, f32x4.sqrt(bottom), f32x4.le(bottom, f32x4.splat(0.25)));
  const push = f32x4.sub(f32x4.add(top, top), f32x4.splat(1));
  const darkens = f32x4.le(push, f32x4.splat(0));
  return addProduct(
    bottom,
    push,
    v128.bitselect(f32x4.mul(bottom, complement(bottom)), f32x4.sub(lifted, bottom), darkens),
  );
}

function boundedRatio(part: v128, whole: v128): v128 {
  const ratio = v128.bitselect(f32x4.splat(1), f32x4.div(part, whole), f32x4.ge(part, whole));
  return v128.and(ratio, f32x4.gt(part, f32x4.splat(0)));
}

function recombine(bottom: usize, top: usize, mode: i32): void {
  const hue = mode == BLEND_HUE || mode == BLEND_COLOR ? top : bottom;
  const chroma = chromaAt(mode == BLEND_SATURATION || mode == BLEND_COLOR ? top : bottom);
  const lit = mode == BLEND_LUMINOSITY ? top : bottom;
  const luminosity = luminosityOf(v128.load(lit, RED), v128.load(lit, GREEN), v128.load(lit, BLUE));

  const least = leastOf(v128.load(hue, RED), v128.load(hue, GREEN), v128.load(hue, BLUE));
  const red = f32x4.sub(v128.load(hue, RED), least);
  const green = f32x4.sub(v128.load(hue, GREEN), least);
  const blue = f32x4.sub(v128.load(hue, BLUE), least);
  const middle = luminosityOf(red, green, blue);
  const greatest = greatestOf(red, green, blue);
  let scale = v128.and(f32x4.div(chroma, greatest), f32x4.gt(greatest, f32x4.splat(0)));
  const fitBelow = shareThatFits(luminosity, f32x4.mul(middle, scale));
  const fitAbove = shareThatFits(complement(luminosity), f32x4.mul(f32x4.sub(greatest, middle), scale));
  scale = f32x4.mul(scale, f32x4.mul(fitBelow, fitAbove));

  const alpha = v128.load(bottom, ALPHA);
  v128.store(top, mix(v128.load(top, RED), addProduct(luminosity, f32x4.sub(red, middle), scale), alpha), RED);
  v128.store(top, mix(v128.load(top, GREEN), addProduct(luminosity, f32x4.sub(green, middle), scale), alpha), GREEN);
  v128.store(top, mix(v128.load(top, BLUE), addProduct(luminosity, f32x4.sub(blue, middle), scale), alpha), BLUE);
}

/** How much of a tint that reaches this far fits in the room. */
function shareThatFits(room: v128, reach: v128): v128 {
  return v128.bitselect(f32x4.div(room, reach), f32x4.splat(1), f32x4.gt(reach, f32x4.pmax(room, f32x4.splat(0))));
}

function luminosityOf(red: v128, green: v128, blue: v128): v128 {
  return addProduct(addProduct(f32x4.mul(red, f32x4.splat(0.3)), green, f32x4.splat(0.59)), blue, f32x4.splat(0.11));
}

function chromaAt(at: usize): v128 {
  return chromaOf(v128.load(at, RED), v128.load(at, GREEN), v128.load(at, BLUE));
}
