// From chromaticities and from ICC's XYZ to the matrices of core/color-spaces.ts.
import { diagonal, dot, invert, type Matrix, multiply } from '../../core/matrix.js';

export type Chromaticity = readonly [x: number, y: number];

export const D65: Chromaticity = [0.3127, 0.329];
/** The white to which profiles adapt their colours, as XYZ. */
export const D50 = [0.9642, 1, 0.8249];

const BRADFORD = [
  [0.8951, 0.2664, -0.1614],
  [-0.7502, 1.7135, 0.0367],
  [0.0389, -0.0685, 1.0296],
];

function xyzOf([x, y]: Chromaticity): number[] {
  return [x / y, 1, (1 - x - y) / y];
}

/** Scales the columns, so that full red, green and blue together make `white`. */
export function balanced(matrix: Matrix, white: readonly number[]): Matrix {
  return multiply(matrix, diagonal(invert(matrix).map((row) => dot(row, white))));
}

/** From XYZ under that white to XYZ under D50. */
export function adaptation(white: Chromaticity): Matrix {
  const gains = BRADFORD.map((row) => dot(row, D50) / dot(row, xyzOf(white)));
  return multiply(invert(BRADFORD), multiply(diagonal(gains), BRADFORD));
}

/** From light to XYZ under D50. `corners` has x and y of red, of green and of blue. */
export function colorantsOf(corners: readonly number[], white = D65): Matrix {
  const columns = [0, 2, 4].map((at) => xyzOf([corners[at], corners[at + 1]]));
  const rows = [0, 1, 2].map((axis) => columns.map((column) => column[axis]));
  return multiply(adaptation(white), balanced(rows, xyzOf(white)));
}

export const SRGB_COLORANTS = colorantsOf([0.64, 0.33, 0.3, 0.6, 0.15, 0.06]);

export function primariesOf(colorants: Matrix): Matrix {
  return balanced(multiply(invert(SRGB_COLORANTS), colorants), [1, 1, 1]);
}
