// Rows of float pixels, each one vector of red, green, blue and alpha: the form that filters work in.
// `loadRow` takes any layout, and `storeRow` one channel or four. The weighted rows of one channel have one float for each pixel.

import { View } from '../../cpu/tasks/view.as';
import { U8, U16 } from '../../generated/abi.as';
import { splatAlpha, toWhole, withAlphaOf } from '../math/vectors.as';
import { loadSamples, storeSamples } from './samples.as';

export const PIXEL = 16;

export function loadRow(source: View, x: i32, y: i32, count: i32, row: usize): void {
  let from = source.at(x, y);
  const end = row + count * PIXEL;
  if (source.channels < 4) {
    // From the last pixel back, so that the row can grow in place.
    loadSamples(from, source.format, count * source.channels, row);
    for (let i = count - 1; i >= 0; i--) {
      const color = source.channels == 1 ? v128.load32_splat(row + 4 * i) : v128.load(row + 12 * i);
      v128.store(row + i * PIXEL, f32x4.replace_lane(color, 3, 1));
    }
  } else if (source.format == U8) {
    const scale = f32x4.splat(1.0 / 255);
    for (let to = row; to < end; to += 2 * PIXEL, from += 8) {
      const pair = v128.load8x8_u(from);
      v128.store(to, f32x4.mul(f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(pair)), scale));
      v128.store(to, f32x4.mul(f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_u(pair)), scale), PIXEL);
    }
  } else if (source.format == U16) {
    const scale = f32x4.splat(1.0 / 65535);
    for (let to = row; to < end; to += PIXEL, from += 8) {
      v128.store(to, f32x4.mul(f32x4.convert_i32x4_s(v128.load16x4_u(from)), scale));
    }
  } else {
    memory.copy(row, from, count * PIXEL);
  }
}

/** It may overwrite the row. */
export function storeRow(result: View, x: i32, y: i32, count: i32, row: usize): void {
  let to = result.at(x, y);
  const end = row + count * PIXEL;
  if (result.channels == 1) {
    for (let i = 0; i < count; i++) store<f32>(row + 4 * i, load<f32>(row + i * PIXEL));
    storeSamples(to, result.format, count, row);
  } else if (result.format == U8) {
    const top = f32x4.splat(255);
    for (let from = row; from < end; from += 4 * PIXEL, to += 16) {
      const left = i16x8.narrow_i32x4_s(toWhole(v128.load(from), top), toWhole(v128.load(from, 16), top));
      const right = i16x8.narrow_i32x4_s(toWhole(v128.load(from, 32), top), toWhole(v128.load(from, 48), top));
      v128.store(to, i8x16.narrow_i16x8_u(left, right));
    }
  } else if (result.format == U16) {
    const top = f32x4.splat(65535);
    for (let from = row; from < end; from += 2 * PIXEL, to += 16) {
      v128.store(to, i16x8.narrow_i32x4_u(toWhole(v128.load(from), top), toWhole(v128.load(from, 16), top)));
    }
  } else {
    memory.copy(to, row, count * PIXEL);
  }
}

/** Loads a row for an alpha-weighted filter. */
export function loadWeightedRow(source: View, x: i32, y: i32, count: i32, row: usize): void {
  if (source.channels == 1) loadSamples(source.at(x, y), source.format, count, row);
  else loadRow(source, x, y, count, row);
  if (source.opaque) return;
  for (let at = row; at < row + count * PIXEL; at += PIXEL) {
    const color = v128.load(at);
    v128.store(at, withAlphaOf(f32x4.mul(color, splatAlpha(color)), color));
  }
}

/** Stores an alpha-weighted filter's row, which it overwrites. */
export function storeWeightedRow(result: View, x: i32, y: i32, count: i32, row: usize): void {
  if (result.channels == 1) {
    storeSamples(result.at(x, y), result.format, count, row);
    return;
  }
  const end = row + count * PIXEL;
  if (!result.opaque) {
    for (let at = row; at < end; at += PIXEL) {
      const sum = v128.load(at);
      const alpha = splatAlpha(sum);
      const isVisible = f32x4.gt(f32x4.abs(alpha), f32x4.splat(1e-12));
      v128.store(at, withAlphaOf(v128.and(f32x4.div(sum, alpha), isVisible), sum));
    }
  } else if (result.format != U8) {
    // Weights sum to 1 only to within rounding, which deep formats would keep.
    for (let at = row; at < end; at += PIXEL) store<f32>(at, 1, 12);
  }
  storeRow(result, x, y, count, row);
}
