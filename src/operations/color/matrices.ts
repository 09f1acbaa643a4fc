import type { Matrix } from '../../core/matrix.js';

const LUMA = [0.299, 0.587, 0.114];

/** The colour matrix that lies `share` of the way from no change to the 3×3 matrix `target`. */
export function partWayTo(target: Matrix, share: number): Matrix {
  return target.map((weights, row) => [
    ...weights.map((weight, column) => weight * share + (row === column ? 1 - share : 0)),
    0,
  ]);
}

/** The colour matrix for luma + (c − luma) × amount. */
export function saturationMatrix(amount: number): Matrix {
  return partWayTo([LUMA, LUMA, LUMA], 1 - amount);
}
