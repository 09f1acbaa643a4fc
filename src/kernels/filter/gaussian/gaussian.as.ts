import { View } from '../../../cpu/tasks/view.as';
import { loadWeightedRow, storeWeightedRow } from '../../../kernel-kit/image/rows.as';
import { BLUE, GREEN, loadSpan, RED, SPARE_SPAN } from '../../../kernel-kit/image/span.as';
import { addProduct } from '../../../kernel-kit/math/vectors.as';

/** Works down blocks of columns. `scratch` has two rows of `pitch` bytes more than the source. */
export function gaussian(
  result: View,
  source: View,
  weights: usize,
  radius: i32,
  block: i32,
  pitch: i32,
  scratch: usize,
): void {
  const pixel = 4 * source.channels;
  const blurred = scratch;
  const columns = blurred + pitch;
  const rows = columns + pitch;
  for (let x = result.x; x < result.x + result.width; x += block) {
    const count = min(block, result.x + result.width - x);
    for (let i = 0; i < source.height; i++) {
      loadWeightedRow(source, x - radius, source.y + i, count + 2 * radius, rows + i * pitch);
      if (i < 2 * radius) continue;
      blurLine(columns, rows + (i - radius) * pitch, (count + 2 * radius) * pixel, pitch, weights, radius);
      blurLine(blurred, columns + radius * pixel, count * pixel, pixel, weights, radius);
      storeWeightedRow(result, x, result.y + i - 2 * radius, count, blurred);
    }
  }
}

/** Moves a span's colours `amount` times their distance further from those of a blur. */
export function moveAway(x: i32, y: i32, count: i32, span: usize, blurred: View, amount: f32): void {
  loadSpan(x, y, count, SPARE_SPAN, blurred);
  const strength = f32x4.splat(amount);
  for (let plane = RED; plane <= BLUE; plane += GREEN - RED) {
    for (let at = plane; at < plane + 4 * count; at += 16) {
      const color = v128.load(span + at);
      v128.store(span + at, addProduct(color, strength, f32x4.sub(color, v128.load(SPARE_SPAN + at))));
    }
  }
}

/** Blurs a line of floats, whose neighbours lie `stride` apart. */
function blurLine(to: usize, from: usize, bytes: i32, stride: i32, weights: usize, radius: i32): void {
  const lastWeight = weights + 4 * radius;
  for (let offset = 0; offset < bytes; offset += 64) {
    let before = from + offset;
    let after = before;
    let weight = v128.load32_splat(weights);
    let a = f32x4.mul(v128.load(before), weight);
    let b = f32x4.mul(v128.load(before, 16), weight);
    let c = f32x4.mul(v128.load(before, 32), weight);
    let d = f32x4.mul(v128.load(before, 48), weight);
    for (let next = weights + 4; next <= lastWeight; next += 4) {
      before -= stride;
      after += stride;
      weight = v128.load32_splat(next);
      a = addProduct(a, f32x4.add(v128.load(before), v128.load(after)), weight);
      b = addProduct(b, f32x4.add(v128.load(before, 16), v128.load(after, 16)), weight);
      c = addProduct(c, f32x4.add(v128.load(before, 32), v128.load(after, 32)), weight);
      d = addProduct(d, f32x4.add(v128.load(before, 48), v128.load(after, 48)), weight);
    }
    v128.store(to + offset, a);
    v128.store(to + offset, b, 16);
    v128.store(to + offset, c, 32);
    v128.store(to + offset, d, 48);
  }
}
