// See temporal-denoise.wgsl. It goes down strips, with the last three rows in a ring. Each row is three spans: the
// frame's pixels, their differences from the last result, and the sums of those across three columns.
import { View } from '../../../cpu/tasks/view.as';
import { SPAN_BYTES } from '../../../generated/abi.as';
import { ALPHA, BLUE, GREEN, loadSpan, RED, storeSpan } from '../../../kernel-kit/image/span.as';
import { addProduct, clampUnit } from '../../../kernel-kit/math/vectors.as';

/** Narrow enough that the ring stays in the first-level cache. */
const STRIP = 192;
const DIFFERENCES = SPAN_BYTES + 64;
const SUMS = 2 * DIFFERENCES;
const ROW = 3 * DIFFERENCES;

export function temporalDenoise(
  result: View,
  source: View,
  previous: View,
  perSigma: f32,
  amount: f32,
  ring: usize,
): void {
  const right = result.x + result.width;
  for (let x = result.x; x < right; x += STRIP) {
    const count = min(STRIP, right - x);
    let above = ring;
    let own = ring + ROW;
    let below = ring + 2 * ROW;
    compareRow(above, source, previous, x, result.y - 1, count);
    compareRow(own, source, previous, x, result.y, count);
    for (let y = result.y; y < result.y + result.height; y++) {
      compareRow(below, source, previous, x, y + 1, count);
      blendRow(above, own, below, count, perSigma, amount);
      storeSpan(x, y, count, own + 4, result);
      const oldest = above;
      above = own;
      own = below;
      below = oldest;
    }
  }
}

/** The pixels and the differences start one column to the left. In alpha's place they have the sum of the squares. */
function compareRow(row: usize, source: View, previous: View, x: i32, y: i32, count: i32): void {
  loadSpan(x - 1, y, count + 2, row, source);
  loadSpan(x - 1, y, count + 2, row + DIFFERENCES, previous);
  for (let at = row; at < row + 4 * (count + 2); at += 16) {
    const red = f32x4.sub(v128.load(at, DIFFERENCES + RED), v128.load(at, RED));
    const green = f32x4.sub(v128.load(at, DIFFERENCES + GREEN), v128.load(at, GREEN));
    const blue = f32x4.sub(v128.load(at, DIFFERENCES + BLUE), v128.load(at, BLUE));
    const alpha = f32x4.sub(v128.load(at, DIFFERENCES + ALPHA), v128.load(at, ALPHA));
    const squares = addProduct(addProduct(addProduct(f32x4.mul(red, red), green, green), blue, blue), alpha, alpha);
    v128.store(at, red, DIFFERENCES + RED);
    v128.store(at, green, DIFFERENCES + GREEN);
    v128.store(at, blue, DIFFERENCES + BLUE);
    v128.store(at, squares, DIFFERENCES + ALPHA);
  }
  for (let plane = row + DIFFERENCES; plane <= row + DIFFERENCES + ALPHA; plane += GREEN - RED) {
    for (let at = plane; at < plane + 4 * count; at += 16) {
      v128.store(at, f32x4.add(f32x4.add(v128.load(at), v128.load(at, 4)), v128.load(at, 8)), SUMS - DIFFERENCES);
    }
  }
}

function blendRow(above: usize, own: usize, below: usize, count: i32, perSigma: f32, amount: f32): void {
  const scale = f32x4.splat(perSigma / 1.5);
  for (let i = 0; i < 4 * count; i += 16) {
    const at = own + 4 + i;
    const red = v128.load(at, DIFFERENCES + RED);
    const green = v128.load(at, DIFFERENCES + GREEN);
    const blue = v128.load(at, DIFFERENCES + BLUE);
    const sums = greatest(
      sumDown(above, own, below, i + RED),
      sumDown(above, own, below, i + GREEN),
      sumDown(above, own, below, i + BLUE),
    );
    const spread = f32x4.sqrt(f32x4.mul(sumDown(above, own, below, i + ALPHA), f32x4.splat(1.0 / 27)));
    const centre = f32x4.mul(greatest(red, green, blue), f32x4.splat(0.5));
    const motion = f32x4.pmax(spread, f32x4.pmax(f32x4.mul(sums, f32x4.splat(2.0 / 9)), centre));
    const still = clampUnit(f32x4.sub(f32x4.splat(2), f32x4.mul(motion, scale)));
    const slope = f32x4.sub(f32x4.splat(3), f32x4.add(still, still));
    const share = f32x4.mul(f32x4.mul(f32x4.mul(still, still), slope), f32x4.splat(amount));
    v128.store(at, addProduct(v128.load(at, RED), share, red), RED);
    v128.store(at, addProduct(v128.load(at, GREEN), share, green), GREEN);
    v128.store(at, addProduct(v128.load(at, BLUE), share, blue), BLUE);
  }
}

function sumDown(above: usize, own: usize, below: usize, at: usize): v128 {
  return f32x4.add(f32x4.add(v128.load(above + at, SUMS), v128.load(own + at, SUMS)), v128.load(below + at, SUMS));
}

function greatest(red: v128, green: v128, blue: v128): v128 {
  return f32x4.pmax(f32x4.abs(red), f32x4.pmax(f32x4.abs(green), f32x4.abs(blue)));
}
