import { ColorRange, HUE_MARGIN } from '../../../generated/abi.as';
import { greatestOf, leastOf } from '../../../kernel-kit/color/channels.as';
import { BLUE, GREEN, RED } from '../../../kernel-kit/image/span.as';
import { addProduct } from '../../../kernel-kit/math/vectors.as';
import { storeWhiteWhere } from '../../color/threshold/threshold.as';

export function inRgbRange(_x: i32, _y: i32, count: i32, span: usize, range: ColorRange): void {
  for (let at = span; at < span + count * 4; at += 16) {
    const red = isBetween(v128.load(at, RED), range.lowX, range.highX);
    const green = isBetween(v128.load(at, GREEN), range.lowY, range.highY);
    storeWhiteWhere(at, v128.and(v128.and(red, green), isBetween(v128.load(at, BLUE), range.lowZ, range.highZ)));
  }
}

export function inHsvRange(_x: i32, _y: i32, count: i32, span: usize, range: ColorRange): void {
  const zero = f32x4.splat(0);
  for (let at = span; at < span + count * 4; at += 16) {
    const red = v128.load(at, RED);
    const green = v128.load(at, GREEN);
    const blue = v128.load(at, BLUE);
    const value = greatestOf(red, green, blue);
    const chroma = f32x4.sub(value, leastOf(red, green, blue));
    const degreesPerLevel = v128.and(f32x4.div(f32x4.splat(60), chroma), f32x4.gt(chroma, zero));
    const hue = f32x4.mul(scaledHue(red, green, blue, value, chroma), degreesPerLevel);
    const margin = f32x4.mul(f32x4.mul(f32x4.splat(<f32>HUE_MARGIN), f32x4.abs(value)), degreesPerLevel);
    const above = f32x4.ge(f32x4.add(hue, margin), f32x4.splat(range.lowX));
    const below = f32x4.le(f32x4.sub(hue, margin), f32x4.splat(range.highX));
    const hasHue = range.lowX > range.highX ? v128.or(above, below) : v128.and(above, below);
    const saturation = v128.and(f32x4.div(chroma, value), f32x4.gt(value, zero));
    const hasRest = v128.and(isBetween(saturation, range.lowY, range.highY), isBetween(value, range.lowZ, range.highZ));
    storeWhiteWhere(at, v128.and(hasHue, hasRest));
  }
}

/** In sixths of a turn, times the chroma. */
function scaledHue(red: v128, green: v128, blue: v128, value: v128, chroma: v128): v128 {
  const nearRed = addProduct(f32x4.sub(green, blue), v128.and(f32x4.splat(6), f32x4.lt(green, blue)), chroma);
  const nearGreen = addProduct(f32x4.sub(blue, red), f32x4.splat(2), chroma);
  const nearBlue = addProduct(f32x4.sub(red, green), f32x4.splat(4), chroma);
  return v128.bitselect(nearRed, v128.bitselect(nearGreen, nearBlue, f32x4.eq(value, green)), f32x4.eq(value, red));
}

function isBetween(values: v128, low: f32, high: f32): v128 {
  return v128.and(f32x4.ge(values, f32x4.splat(low)), f32x4.le(values, f32x4.splat(high)));
}
