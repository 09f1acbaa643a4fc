// Running sums in the fixed point of box-sums.wgsl. Sums take two rows: their fractions, in steps of 2^-20, and
// `pitch` bytes further on their whole parts.

import { View } from '../../../cpu/tasks/view.as';
import { U8, U16 } from '../../../generated/abi.as';
import { loadWeightedRow, PIXEL, storeWeightedRow } from '../../../kernel-kit/image/rows.as';
import { addProduct } from '../../../kernel-kit/math/vectors.as';
import { lastOf, slideFour, sumOfWords } from './sliding.as';

/** `rows` has room for five rows of `pitch` bytes. */
export function boxMean(result: View, source: View, radius: i32, largest: f32, rows: usize, pitch: i32): void {
  const row = rows;
  const fixed = row + pitch;
  const columns = fixed + 2 * pitch;
  const bytes = 4 * source.channels * source.width;
  const limit: f32 = source.format == U8 || source.format == U16 ? 0 : largest;
  const side = 2 * radius + 1;
  const share = f32x4.splat(1 / <f32>side);
  memory.fill(columns, 0, 2 * pitch);
  for (let i = 0; i < source.height; i++) {
    loadWeightedRow(source, source.x, source.y + i, source.width, row);
    toFixed(fixed, pitch, row, bytes, limit);
    accumulate(columns, fixed, pitch, bytes, 1);
    if (i < 2 * radius) continue;

    for (let at = 0; at < bytes; at += 16) {
      v128.store(row + at, meanOf(v128.load(columns + at), v128.load(columns + pitch + at), share));
    }
    toFixed(fixed, pitch, row, bytes, limit);
    if (source.channels == 1) slideGrays(row, fixed, pitch, result.width, side, share);
    else slide(row, fixed, pitch, result.width, radius, share);
    storeWeightedRow(result, result.x, result.y + i - 2 * radius, result.width, row);

    loadWeightedRow(source, source.x, source.y + i - 2 * radius, source.width, row);
    toFixed(fixed, pitch, row, bytes, limit);
    accumulate(columns, fixed, pitch, bytes, -1);
  }
}

/** A `limit` of 0 says that the values are within 0..1. */
function toFixed(fixed: usize, pitch: i32, row: usize, bytes: i32, limit: f32): void {
  const eight = f32x4.splat(8);
  for (let at = 0; at < bytes; at += 16) {
    let values = v128.load(row + at);
    let whole = i32x4.splat(0);
    if (limit > 0) {
      values = f32x4.pmin(f32x4.pmax(f32x4.splat(-limit), values), f32x4.splat(limit));
      whole = i32x4.trunc_sat_f32x4_s(f32x4.floor(values));
      values = f32x4.sub(values, f32x4.floor(values));
    }
    v128.store(fixed + at, i32x4.sub(f32x4.add(values, eight), eight));
    v128.store(fixed + pitch + at, whole);
  }
}

function accumulate(sums: usize, fixed: usize, pitch: i32, bytes: i32, sign: i32): void {
  const signs = i32x4.splat(sign);
  for (let start = 0; start <= pitch; start += pitch) {
    for (let at = start; at < start + bytes; at += 16) {
      v128.store(sums + at, i32x4.add(v128.load(sums + at), i32x4.mul(v128.load(fixed + at), signs)));
    }
  }
}

function slide(row: usize, fixed: usize, pitch: i32, count: i32, radius: i32, share: v128): void {
  let fraction = i32x4.splat(0);
  let whole = i32x4.splat(0);
  for (let x = -2 * radius; x < count; x++) {
    const entering = fixed + (x + 2 * radius) * PIXEL;
    fraction = i32x4.add(fraction, v128.load(entering));
    whole = i32x4.add(whole, v128.load(entering + pitch));
    if (x < 0) continue;
    v128.store(row + x * PIXEL, meanOf(fraction, whole, share));
    fraction = i32x4.sub(fraction, v128.load(fixed + x * PIXEL));
    whole = i32x4.sub(whole, v128.load(fixed + pitch + x * PIXEL));
  }
}

function slideGrays(row: usize, fixed: usize, pitch: i32, count: i32, side: i32, share: v128): void {
  let fraction = sumOfWords(fixed, side - 1);
  let whole = sumOfWords(fixed + pitch, side - 1);
  for (let at = 0; at < 4 * count; at += 16) {
    const leaving = fixed + at;
    const entering = leaving + 4 * (side - 1);
    fraction = inline.always(slideFour(lastOf(fraction), v128.load(entering), v128.load(leaving)));
    whole = inline.always(slideFour(lastOf(whole), v128.load(entering + pitch), v128.load(leaving + pitch)));
    v128.store(
      row + at,
      meanOf(i32x4.add(fraction, v128.load(leaving)), i32x4.add(whole, v128.load(leaving + pitch)), share),
    );
  }
}

function meanOf(fraction: v128, whole: v128, share: v128): v128 {
  const sum = addProduct(f32x4.convert_i32x4_s(whole), f32x4.convert_i32x4_u(fraction), f32x4.splat(1.0 / 1048576));
  return f32x4.mul(sum, share);
}
