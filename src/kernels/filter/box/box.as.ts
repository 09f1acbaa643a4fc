// Running sums in the fixed point of box-sums.wgsl. Each sum is two vectors: a fraction in steps of 2^-20, then a whole part.

import { F32, View } from '../../../cpu/tasks/view.as';
import { loadWeightedRow, PIXEL, storeWeightedRow } from '../../../kernel-kit/image/rows.as';
import { addProduct } from '../../../kernel-kit/math/vectors.as';

const FIXED = 32;

export function boxMean(
  result: View,
  source: View,
  radius: i32,
  largest: f32,
  row: usize,
  fixed: usize,
  columns: usize,
): void {
  const limit: f32 = source.format == F32 ? largest : 0;
  const side = 2 * radius + 1;
  const share = f32x4.splat(1 / <f32>side);
  memory.fill(columns, 0, source.width * FIXED);
  for (let i = 0; i < source.height; i++) {
    loadWeightedRow(source, source.x, source.y + i, source.width, row);
    toFixed(fixed, row, source.width, limit);
    accumulate(columns, fixed, source.width, 1);
    if (i < 2 * radius) continue;

    for (let x = 0; x < source.width; x++) {
      v128.store(row + x * PIXEL, meanOf(v128.load(columns + x * FIXED), v128.load(columns + x * FIXED, 16), share));
    }
    toFixed(fixed, row, source.width, limit);
    slide(row, fixed, result.width, radius, share);
    storeWeightedRow(result, result.x, result.y + i - 2 * radius, result.width, row);

    loadWeightedRow(source, source.x, source.y + i - 2 * radius, source.width, row);
    toFixed(fixed, row, source.width, limit);
    accumulate(columns, fixed, source.width, -1);
  }
}

/** A `limit` of 0 says that the values are within 0..1. */
function toFixed(fixed: usize, row: usize, count: i32, limit: f32): void {
  const eight = f32x4.splat(8);
  for (let x = 0; x < count; x++) {
    let values = v128.load(row + x * PIXEL);
    let whole = i32x4.splat(0);
    if (limit > 0) {
      values = f32x4.pmin(f32x4.pmax(f32x4.splat(-limit), values), f32x4.splat(limit));
      whole = i32x4.trunc_sat_f32x4_s(f32x4.floor(values));
      values = f32x4.sub(values, f32x4.floor(values));
    }
    v128.store(fixed + x * FIXED, i32x4.sub(f32x4.add(values, eight), eight));
    v128.store(fixed + x * FIXED, whole, 16);
  }
}

function accumulate(sums: usize, fixed: usize, count: i32, sign: i32): void {
  const signs = i32x4.splat(sign);
  for (let at = 0; at < count * FIXED; at += 16) {
    v128.store(sums + at, i32x4.add(v128.load(sums + at), i32x4.mul(v128.load(fixed + at), signs)));
  }
}

function slide(row: usize, fixed: usize, count: i32, radius: i32, share: v128): void {
  let fraction = i32x4.splat(0);
  let whole = i32x4.splat(0);
  for (let x = -2 * radius; x < count; x++) {
    const entering = fixed + (x + 2 * radius) * FIXED;
    fraction = i32x4.add(fraction, v128.load(entering));
    whole = i32x4.add(whole, v128.load(entering, 16));
    if (x < 0) continue;
    v128.store(row + x * PIXEL, meanOf(fraction, whole, share));
    fraction = i32x4.sub(fraction, v128.load(fixed + x * FIXED));
    whole = i32x4.sub(whole, v128.load(fixed + x * FIXED, 16));
  }
}

function meanOf(fraction: v128, whole: v128, share: v128): v128 {
  const sum = addProduct(f32x4.convert_i32x4_s(whole), f32x4.convert_i32x4_u(fraction), f32x4.splat(1.0 / 1048576));
  return f32x4.mul(sum, share);
}
