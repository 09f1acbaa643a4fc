import { View } from '../../../cpu/tasks/view.as';
import { loadRow, PIXEL, storeRow } from '../../../kernel-kit/image/rows.as';
import { addProduct, withAlphaOf } from '../../../kernel-kit/math/vectors.as';

/** Works down blocks of columns, with the window's rows in a ring of floats. */
export function stencil(
  result: View,
  source: View,
  weights: usize,
  width: i32,
  height: i32,
  offset: f32,
  block: i32,
  ring: usize,
): void {
  const pitch = (min(block, result.width) + width + 3) * PIXEL;
  const sums = ring + height * pitch;
  for (let x = result.x; x < result.x + result.width; x += block) {
    const count = min(block, result.x + result.width - x);
    for (let i = 0; i < source.height; i++) {
      loadRow(source, x - width / 2, source.y + i, count + width - 1, ring + (i % height) * pitch);
      const top = i - height + 1;
      if (top < 0) continue;
      for (let at = 0; at < count * PIXEL; at += PIXEL) v128.store(sums + at, f32x4.splat(offset));
      for (let y = 0; y < height; y++)
        addRow(sums, ring + ((top + y) % height) * pitch, count, weights + 4 * y * width, width);
      const centre = ring + ((top + height / 2) % height) * pitch + (width / 2) * PIXEL;
      for (let at = 0; at < count * PIXEL; at += PIXEL) {
        v128.store(sums + at, withAlphaOf(v128.load(sums + at), v128.load(centre + at)));
      }
      storeRow(result, x, result.y + top, count, sums);
    }
  }
}

function addRow(sums: usize, row: usize, count: i32, weights: usize, width: i32): void {
  for (let at = 0; at < count * PIXEL; at += 4 * PIXEL) {
    // Each row is summed by itself, since a float that has grown large would round away the small terms.
    let a = f32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let tap = 0, from = row + at; tap < width; tap++, from += PIXEL) {
      const weight = v128.load32_splat(weights + 4 * tap);
      a = addProduct(a, v128.load(from), weight);
      b = addProduct(b, v128.load(from, 16), weight);
      c = addProduct(c, v128.load(from, 32), weight);
      d = addProduct(d, v128.load(from, 48), weight);
    }
    v128.store(sums + at, f32x4.add(v128.load(sums + at), a));
    v128.store(sums + at, f32x4.add(v128.load(sums + at, 16), b), 16);
    v128.store(sums + at, f32x4.add(v128.load(sums + at, 32), c), 32);
    v128.store(sums + at, f32x4.add(v128.load(sums + at, 48), d), 48);
  }
}
