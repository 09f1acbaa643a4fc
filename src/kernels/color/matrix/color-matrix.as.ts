import { View } from '../../../cpu/tasks/view.as';
import { MATRIX_WEIGHT_BITS } from '../../../generated/abi.as';
import { BLUE, GREEN, RED } from '../../../kernel-kit/image/span.as';
import { addProduct } from '../../../kernel-kit/math/vectors.as';

/** `rows` has twelve floats: red, green, blue and an offset, for each channel. */
export function colorMatrix(_x: i32, _y: i32, count: i32, span: usize, rows: usize): void {
  for (let at = span; at < span + count * 4; at += 16) {
    const red = v128.load(at, RED);
    const green = v128.load(at, GREEN);
    const blue = v128.load(at, BLUE);
    v128.store(at, applyRow(rows, red, green, blue), RED);
    v128.store(at, applyRow(rows + 16, red, green, blue), GREEN);
    v128.store(at, applyRow(rows + 32, red, green, blue), BLUE);
  }
}

function applyRow(row: usize, red: v128, green: v128, blue: v128): v128 {
  let sum = addProduct(v128.load32_splat(row, 12), v128.load32_splat(row), red);
  sum = addProduct(sum, v128.load32_splat(row, 4), green);
  return addProduct(sum, v128.load32_splat(row, 8), blue);
}

export function scaleColor(_x: i32, _y: i32, count: i32, span: usize, scale: f32, offset: f32): void {
  const scales = f32x4.splat(scale);
  const offsets = f32x4.splat(offset);
  for (let at = span; at < span + count * 4; at += 16) {
    v128.store(at, addProduct(offsets, scales, v128.load(at, RED)), RED);
    v128.store(at, addProduct(offsets, scales, v128.load(at, GREEN)), GREEN);
    v128.store(at, addProduct(offsets, scales, v128.load(at, BLUE)), BLUE);
  }
}

/** A swizzle from four planes of four bytes to four pixels. */
const INTERLEAVE = memory.data<u8>([0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15], 16);

/** `rows` has three words for each channel: red's and blue's whole weights, green's, and an offset. */
export function colorMatrixBytes(result: View, source: View, rows: usize): void {
  const interleave = v128.load(INTERLEAVE);
  for (let y = result.y; y < result.y + result.height; y++) {
    const start = result.at(result.x, y);
    const end = start + 4 * result.width;
    for (let to = start, from = source.at(result.x, y); to < end; to += 16, from += 16) {
      const words = v128.load(from);
      const redBlue = v128.and(words, i16x8.splat(255));
      const greenAlpha = i16x8.shr_u(words, 8);
      const red = inline.always(weighBytes(rows, redBlue, greenAlpha));
      const green = inline.always(weighBytes(rows + 12, redBlue, greenAlpha));
      const blue = inline.always(weighBytes(rows + 24, redBlue, greenAlpha));
      const alpha = i32x4.shr_u(words, 24);
      const planes = i8x16.narrow_i16x8_u(i16x8.narrow_i32x4_s(red, green), i16x8.narrow_i32x4_s(blue, alpha));
      v128.store(to, i8x16.swizzle(planes, interleave));
    }
  }
}

/** One channel of four pixels. The row's weights and its offset have `bits` fractional bits. */
export function weighBytes(row: usize, redBlue: v128, greenAlpha: v128, bits: i32 = MATRIX_WEIGHT_BITS): v128 {
  const sum = i32x4.add(
    i32x4.dot_i16x8_s(redBlue, v128.load32_splat(row)),
    i32x4.dot_i16x8_s(greenAlpha, v128.load32_splat(row, 4)),
  );
  return i32x4.shr_s(i32x4.add(sum, v128.load32_splat(row, 8)), bits);
}

export function invertBytes(result: View, source: View): void {
  const colors = i32x4.splat(0xffffff);
  for (let y = result.y; y < result.y + result.height; y++) {
    const start = result.at(result.x, y);
    const end = start + 4 * result.width;
    for (let to = start, from = source.at(result.x, y); to < end; to += 16, from += 16) {
      v128.store(to, v128.xor(v128.load(from), colors));
    }
  }
}
