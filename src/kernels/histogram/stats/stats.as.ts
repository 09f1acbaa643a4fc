import { View } from '../../../cpu/tasks/view.as';
import { Moments } from '../../../generated/abi.as';
import { loadRow, PIXEL } from '../../../kernel-kit/image/rows.as';

/** Writes `Moments` at `summary`. Sums are in double precision, about the first pixel. */
export function stats(summary: usize, source: View, row: usize): void {
  let count = 0;
  let pivot = f32x4.splat(0);
  let least = f32x4.splat(f32.POSITIVE_INFINITY);
  let most = f32x4.splat(f32.NEGATIVE_INFINITY);
  let sumLow = f64x2.splat(0);
  let sumHigh = sumLow;
  let squaresLow = sumLow;
  let squaresHigh = sumLow;
  for (let y = source.y; y < source.y + source.height; y++) {
    loadRow(source, source.x, y, source.width, row);
    for (let at = row; at < row + source.width * PIXEL; at += PIXEL) {
      if (!(load<f32>(at, 12) > 0)) continue;
      const color = v128.load(at);
      if (count++ == 0) pivot = color;
      least = f32x4.pmin(least, color);
      most = f32x4.pmax(most, color);
      const gap = f32x4.sub(color, pivot);
      const low = f64x2.promote_low_f32x4(gap);
      const high = f64x2.promote_low_f32x4(v128.shuffle<f32>(gap, gap, 2, 3, 2, 3));
      sumLow = f64x2.add(sumLow, low);
      sumHigh = f64x2.add(sumHigh, high);
      squaresLow = f64x2.add(squaresLow, f64x2.mul(low, low));
      squaresHigh = f64x2.add(squaresHigh, f64x2.mul(high, high));
    }
  }
  if (count == 0) return;
  const shiftLow = f64x2.div(sumLow, f64x2.splat(count));
  const shiftHigh = f64x2.div(sumHigh, f64x2.splat(count));
  const squares = narrow(
    f64x2.sub(squaresLow, f64x2.mul(sumLow, shiftLow)),
    f64x2.sub(squaresHigh, f64x2.mul(sumHigh, shiftHigh)),
  );
  const moments = changetype<Moments>(summary);
  moments.least = least;
  moments.most = most;
  moments.mean = f32x4.add(pivot, narrow(shiftLow, shiftHigh));
  moments.squares = f32x4.pmax(squares, f32x4.splat(0));
  moments.count = count;
}

function narrow(low: v128, high: v128): v128 {
  return v128.shuffle<f32>(f32x4.demote_f64x2_zero(low), f32x4.demote_f64x2_zero(high), 0, 1, 4, 5);
}
