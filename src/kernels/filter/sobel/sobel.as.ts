import { View } from '../../../cpu/tasks/view.as';
import { loadRow, PIXEL, storeRow } from '../../../kernel-kit/image/rows.as';
import { addProduct, withAlphaOf } from '../../../kernel-kit/math/vectors.as';

/** `ring` holds three rows of floats. Each result overwrites the row above it, which nothing needs any more. */
export function sobel(result: View, source: View, ring: usize, pitch: i32): void {
  for (let i = 0; i < source.height; i++) {
    const below = ring + (i % 3) * pitch;
    loadRow(source, source.x, source.y + i, source.width, below);
    if (i < 2) continue;
    const above = ring + ((i - 2) % 3) * pitch;
    const middle = ring + ((i - 1) % 3) * pitch;
    let leftSmoothed = smoothedAt(above, middle, below, 0);
    let centreSmoothed = smoothedAt(above, middle, below, PIXEL);
    let leftSlope = slopeAt(above, below, 0);
    let centreSlope = slopeAt(above, below, PIXEL);
    for (let at = 0, end = result.width * PIXEL; at < end; at += PIXEL) {
      const rightSmoothed = smoothedAt(above, middle, below, at + 2 * PIXEL);
      const rightSlope = slopeAt(above, below, at + 2 * PIXEL);
      const across = f32x4.sub(rightSmoothed, leftSmoothed);
      const down = smoothed(leftSlope, centreSlope, rightSlope);
      const length = f32x4.sqrt(addProduct(f32x4.mul(across, across), down, down));
      v128.store(above + at, withAlphaOf(length, v128.load(middle + at, PIXEL)));
      leftSmoothed = centreSmoothed;
      centreSmoothed = rightSmoothed;
      leftSlope = centreSlope;
      centreSlope = rightSlope;
    }
    storeRow(result, result.x, result.y + i - 2, result.width, above);
  }
}

function smoothed(before: v128, centre: v128, after: v128): v128 {
  return f32x4.add(f32x4.add(before, after), f32x4.add(centre, centre));
}

function smoothedAt(above: usize, middle: usize, below: usize, at: i32): v128 {
  return smoothed(v128.load(above + at), v128.load(middle + at), v128.load(below + at));
}

function slopeAt(above: usize, below: usize, at: i32): v128 {
  return f32x4.sub(v128.load(below + at), v128.load(above + at));
}
