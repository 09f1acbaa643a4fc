import type { Matrix } from '../../core/parameters.js';

const LUMA = [0.299, 0.587, 0.114];

/** The colour matrix for luma + (c − luma) × amount. */
export function saturationMatrix(amount: number): Matrix {
  return LUMA.map((_, row) => [
    ...LUMA.map((weight, column) => weight * (1 - amount) + (row === column ? amount : 0)),
    0,
  ]);
}
