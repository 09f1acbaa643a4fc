import { BLUE, GREEN, RED } from '../shared/span.as';
import { addProduct } from '../shared/vectors.as';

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
