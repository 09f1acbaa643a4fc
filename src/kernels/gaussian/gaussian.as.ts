import { View } from '../../cpu/view.as';
import { loadWeightedRow, PIXEL, storeWeightedRow } from '../shared/rows.as';
import { addProduct } from '../shared/vectors.as';

/** Works down blocks of columns, with the window's rows in a ring of floats. */
export function gaussian(result: View, source: View, weights: usize, radius: i32, block: i32, scratch: usize): void {
  const pitch = (block + 2 * radius + 4) * PIXEL;
  const ringRows = 2 * radius + 1;
  const ringBytes = ringRows * pitch;
  const columns = scratch + ringBytes;
  const blurred = columns + pitch;
  for (let x = result.x; x < result.x + result.width; x += block) {
    const count = min(block, result.x + result.width - x);
    for (let i = 0; i < result.height + 2 * radius; i++) {
      loadWeightedRow(source, x - radius, source.y + i, count + 2 * radius, scratch + (i % ringRows) * pitch);
      if (i < 2 * radius) continue;
      const centre = ((i - radius) % ringRows) * pitch;
      blurLine(columns, scratch, centre, pitch, ringBytes, count + 2 * radius, weights, radius);
      blurLine(blurred, columns, radius * PIXEL, PIXEL, pitch, count, weights, radius);
      storeWeightedRow(result, x, result.y + i - 2 * radius, count, blurred);
    }
  }
}

/** Blurs `count` pixels from `base + centre` on. Their neighbours are `stride` apart, and wrap round at `period`. */
function blurLine(
  to: usize,
  base: usize,
  centre: i32,
  stride: i32,
  period: i32,
  count: i32,
  weights: usize,
  radius: i32,
): void {
  for (let offset = 0; offset < count * PIXEL; offset += 4 * PIXEL) {
    const at = base + offset;
    let weight = v128.load32_splat(weights);
    let a = f32x4.mul(v128.load(at + centre), weight);
    let b = f32x4.mul(v128.load(at + centre, 16), weight);
    let c = f32x4.mul(v128.load(at + centre, 32), weight);
    let d = f32x4.mul(v128.load(at + centre, 48), weight);
    let before = centre;
    let after = centre;
    for (let distance = 1; distance <= radius; distance++) {
      before = select(period, before, before == 0) - stride;
      after = select(0, after + stride, after + stride == period);
      weight = v128.load32_splat(weights + 4 * distance);
      a = addProduct(a, f32x4.add(v128.load(at + before), v128.load(at + after)), weight);
      b = addProduct(b, f32x4.add(v128.load(at + before, 16), v128.load(at + after, 16)), weight);
      c = addProduct(c, f32x4.add(v128.load(at + before, 32), v128.load(at + after, 32)), weight);
      d = addProduct(d, f32x4.add(v128.load(at + before, 48), v128.load(at + after, 48)), weight);
    }
    v128.store(to + offset, a);
    v128.store(to + offset, b, 16);
    v128.store(to + offset, c, 32);
    v128.store(to + offset, d, 48);
  }
}
