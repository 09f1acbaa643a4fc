// A span holds a part of a row as four planes of floats, so one vector is one channel of four pixels. Pointwise steps
// work in this form, whatever the layout of the images that they read and write.
import { View } from '../../cpu/tasks/view.as';
import { SPAN_BYTES, U8, U16 } from '../../generated/abi.as';
import { toUnit, toWhole, transpose } from '../math/vectors.as';
import { addAlpha, dropAlpha } from './layouts.as';
import { loadSamples, storeSamples } from './samples.as';

// The planes' offsets.
export const RED = 0;
export const GREEN = SPAN_BYTES / 4;
export const BLUE = 2 * GREEN;
export const ALPHA = 3 * GREEN;

/** For an entry that needs a second span. It holds junk at the start of each call. */
export const SPARE_SPAN = memory.data(SPAN_BYTES + 64, 16);

/** RGB passes through here. */
const RGBA_PIXELS = memory.data(SPAN_BYTES + 64, 16);

export function loadSpan(x: i32, y: i32, count: i32, span: usize, source: View): void {
  let from = source.at(x, y);
  const end = span + count * 4;
  if (source.channels == 1) {
    loadSamples(from, source.format, count, span);
    memory.copy(span + GREEN, span, 16 * ((count + 3) >> 2));
    memory.copy(span + BLUE, span, 16 * ((count + 3) >> 2));
    for (let at = span; at < end; at += 16) v128.store(at, f32x4.splat(1), ALPHA);
    return;
  }
  if (source.channels == 3) {
    addAlpha(RGBA_PIXELS, from, source.format, count);
    from = RGBA_PIXELS;
  }
  if (source.format == U8) {
    const mask = i32x4.splat(255);
    const scale = f32x4.splat(1.0 / 255);
    for (let at = span; at < end; at += 16, from += 16) {
      const words = v128.load(from);
      v128.store(at, toUnit(v128.and(words, mask), scale), RED);
      v128.store(at, toUnit(v128.and(i32x4.shr_u(words, 8), mask), scale), GREEN);
      v128.store(at, toUnit(v128.and(i32x4.shr_u(words, 16), mask), scale), BLUE);
      v128.store(at, toUnit(i32x4.shr_u(words, 24), scale), ALPHA);
    }
  } else if (source.format == U16) {
    const mask = i32x4.splat(65535);
    const top = f32x4.splat(65535);
    for (let at = span; at < end; at += 16, from += 32) {
      const redGreen = v128.shuffle<u32>(v128.load(from), v128.load(from, 16), 0, 2, 4, 6);
      const blueAlpha = v128.shuffle<u32>(v128.load(from), v128.load(from, 16), 1, 3, 5, 7);
      v128.store(at, f32x4.div(f32x4.convert_i32x4_s(v128.and(redGreen, mask)), top), RED);
      v128.store(at, f32x4.div(f32x4.convert_i32x4_s(i32x4.shr_u(redGreen, 16)), top), GREEN);
      v128.store(at, f32x4.div(f32x4.convert_i32x4_s(v128.and(blueAlpha, mask)), top), BLUE);
      v128.store(at, f32x4.div(f32x4.convert_i32x4_s(i32x4.shr_u(blueAlpha, 16)), top), ALPHA);
    }
  } else {
    for (let at = span; at < end; at += 16, from += 64) transpose(from, 16, at, GREEN - RED);
  }
}

export function storeSpan(x: i32, y: i32, count: i32, span: usize, result: View): void {
  if (result.channels == 1) storeSamples(result.at(x, y), result.format, count, span);
  else if (result.channels == 4) storeRgba(result.at(x, y), result.format, count, span);
  else {
    storeRgba(RGBA_PIXELS, result.format, count, span);
    dropAlpha(result.at(x, y), RGBA_PIXELS, result.format, count);
  }
}

function storeRgba(to: usize, format: i32, count: i32, span: usize): void {
  const end = span + count * 4;
  if (format == U8) {
    const top = f32x4.splat(255);
    for (let at = span; at < end; at += 16, to += 16) {
      const redGreen = v128.or(toWhole(v128.load(at, RED), top), i32x4.shl(toWhole(v128.load(at, GREEN), top), 8));
      const blueAlpha = v128.or(toWhole(v128.load(at, BLUE), top), i32x4.shl(toWhole(v128.load(at, ALPHA), top), 8));
      v128.store(to, v128.or(redGreen, i32x4.shl(blueAlpha, 16)));
    }
  } else if (format == U16) {
    const top = f32x4.splat(65535);
    for (let at = span; at < end; at += 16, to += 32) {
      const redGreen = v128.or(toWhole(v128.load(at, RED), top), i32x4.shl(toWhole(v128.load(at, GREEN), top), 16));
      const blueAlpha = v128.or(toWhole(v128.load(at, BLUE), top), i32x4.shl(toWhole(v128.load(at, ALPHA), top), 16));
      v128.store(to, v128.shuffle<u32>(redGreen, blueAlpha, 0, 4, 1, 5));
      v128.store(to, v128.shuffle<u32>(redGreen, blueAlpha, 2, 6, 3, 7), 16);
    }
  } else {
    for (let at = span; at < end; at += 16, to += 64) transpose(at, GREEN - RED, to, 16);
  }
}
