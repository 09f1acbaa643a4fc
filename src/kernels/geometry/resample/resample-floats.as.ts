// Both axes take a slice of the `AxisTable` of axis.ts.

import { View } from '../../../cpu/tasks/view.as';
import { U8 } from '../../../generated/abi.as';
import { toEncoded, toLinear } from '../../../kernel-kit/color/srgb.as';
import { loadRow, loadWeightedRow, PIXEL, storeRow, storeWeightedRow } from '../../../kernel-kit/image/rows.as';
import { loadSamples, storeSamples } from '../../../kernel-kit/image/samples.as';
import { addProduct, splatAlpha, withAlphaOf } from '../../../kernel-kit/math/vectors.as';

/** Filters each of the source's rows to `width` float pixels, in `between`. */
export function resampleRows(
  between: usize,
  width: i32,
  source: View,
  starts: usize,
  offsets: usize,
  weights: usize,
  premultiplies: bool,
  linear: bool,
  row: usize,
): void {
  let to = between;
  for (let y = source.y; y < source.y + source.height; y++) {
    if (source.channels == 1) {
      loadSamples(source.at(source.x, y), source.format, source.width, row);
      if (premultiplies && linear) mapFloats(row, source.width, true);
      filterGrays(to, width, row - 4 * source.x, starts, offsets, weights);
      to += 4 * width;
      continue;
    }
    if (premultiplies && linear) loadLinearRow(source, y, row);
    else if (premultiplies) loadWeightedRow(source, source.x, y, source.width, row);
    else loadRow(source, source.x, y, source.width, row);
    let weight = weights;
    for (let x = 0; x < width; x++, to += PIXEL) {
      const end = weight + 4 * tapCount(offsets, x);
      let from = row + (load<i32>(starts + 4 * x) - source.x) * PIXEL;
      // Two sums, so that each addition does not wait for the one before.
      let even = f32x4.splat(0);
      let odd = f32x4.splat(0);
      for (; weight + 4 < end; weight += 8, from += 2 * PIXEL) {
        even = addProduct(even, v128.load(from), v128.load32_splat(weight));
        odd = addProduct(odd, v128.load(from, PIXEL), v128.load32_splat(weight, 4));
      }
      if (weight < end) even = addProduct(even, v128.load(from), v128.load32_splat(weight));
      v128.store(to, f32x4.add(even, odd));
      weight = end;
    }
  }
}

/** `row` is where the source's column 0 would be. */
function filterGrays(to: usize, width: i32, row: usize, starts: usize, offsets: usize, weights: usize): void {
  for (let x = 0, weight = weights; x < width; x++) {
    const end = weight + 4 * tapCount(offsets, x);
    let from = row + 4 * load<i32>(starts + 4 * x);
    let sums = f32x4.splat(0);
    for (; weight + 16 <= end; weight += 16, from += 16) sums = addProduct(sums, v128.load(from), v128.load(weight));
    sums = f32x4.add(sums, v128.shuffle<f32>(sums, sums, 2, 3, 0, 1));
    let sum = f32x4.extract_lane(sums, 0) + f32x4.extract_lane(sums, 1);
    for (; weight < end; weight += 4, from += 4) sum += load<f32>(from) * load<f32>(weight);
    store<f32>(to + 4 * x, sum);
  }
}

/** Takes a row of greys to linear light, or back. */
function mapFloats(row: usize, count: i32, toLight: bool): void {
  for (let at = row; at < row + 4 * count; at += 16) {
    v128.store(at, toLight ? toLinear(v128.load(at)) : toEncoded(v128.load(at)));
  }
}

/** Filters down the columns of `between`, whose first row is the source's row `top`. */
export function resampleColumns(
  result: View,
  between: usize,
  top: i32,
  starts: usize,
  offsets: usize,
  weights: usize,
  unpremultiplies: bool,
  linear: bool,
  row: usize,
): void {
  const pitch = 4 * result.width * result.channels;
  let first = weights;
  for (let y = 0; y < result.height; y++) {
    const end = first + 4 * tapCount(offsets, y);
    const start = between + (load<i32>(starts + 4 * y) - top) * pitch;
    for (let offset = 0; offset < pitch; offset += 64) {
      let a = f32x4.splat(0);
      let b = a;
      let c = a;
      let d = a;
      for (let at = first, from = start + offset; at < end; at += 4, from += pitch) {
        const weight = v128.load32_splat(at);
        a = addProduct(a, v128.load(from), weight);
        b = addProduct(b, v128.load(from, 16), weight);
        c = addProduct(c, v128.load(from, 32), weight);
        d = addProduct(d, v128.load(from, 48), weight);
      }
      v128.store(row + offset, a);
      v128.store(row + offset, b, 16);
      v128.store(row + offset, c, 32);
      v128.store(row + offset, d, 48);
    }
    if (result.channels == 1) {
      if (unpremultiplies && linear) mapFloats(row, result.width, false);
      storeSamples(result.at(result.x, result.y + y), result.format, result.width, row);
    } else if (unpremultiplies && linear) storeLinearRow(result, result.y + y, row);
    else if (unpremultiplies) storeWeightedRow(result, result.x, result.y + y, result.width, row);
    else storeRow(result, result.x, result.y + y, result.width, row);
    first = end;
  }
}

function tapCount(offsets: usize, index: i32): i32 {
  return load<i32>(offsets + 4 * index, 4) - load<i32>(offsets + 4 * index);
}

/** The linear light of each u8 level. */
const LIGHT = memory.data(4 * 256, 16);

function fillLight(): void {
  for (let level = 0; level < 256; level++) {
    v128.store32_lane(LIGHT + 4 * level, toLinear(f32x4.splat(<f32>level / 255)), 0);
  }
}

function lightOf(pixel: usize): v128 {
  const red = v128.load32_zero(LIGHT + 4 * <i32>load<u8>(pixel));
  const redGreen = v128.load32_lane(LIGHT + 4 * <i32>load<u8>(pixel, 1), red, 1);
  return v128.load32_lane(LIGHT + 4 * <i32>load<u8>(pixel, 2), redGreen, 2);
}

function loadLinearRow(source: View, y: i32, row: usize): void {
  if (load<f32>(LIGHT, 4) == 0) fillLight();
  loadRow(source, source.x, y, source.width, row);
  const isBytes = source.format == U8;
  const end = row + source.width * PIXEL;
  for (let at = row, from = source.at(source.x, y); at < end; at += PIXEL, from += 4) {
    const color = v128.load(at);
    const light = isBytes ? lightOf(from) : toLinear(color);
    v128.store(at, withAlphaOf(f32x4.mul(light, splatAlpha(color)), color));
  }
}

function storeLinearRow(result: View, y: i32, row: usize): void {
  // Storing divides by alpha, so the encoded colour is weighted by it again.
  for (let at = row; at < row + result.width * PIXEL; at += PIXEL) {
    const sum = v128.load(at);
    const alpha = splatAlpha(sum);
    v128.store(at, withAlphaOf(f32x4.mul(toEncoded(f32x4.div(sum, alpha)), alpha), sum));
  }
  storeWeightedRow(result, result.x, y, result.width, row);
}
