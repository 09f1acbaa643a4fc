import { matrix } from '../../core/parameters.js';
import { applyColorMatrix } from '../../kernels/color/matrix/color-matrix.js';
import { defineOperation } from '../operation.js';

export const colorMatrix = defineOperation({
  summary: 'Makes each of red, green and blue from a weighted sum of the three, and an offset.',
  parameters: {
    matrix: matrix(
      'three rows of [r, g, b, offset]',
      (rows, columns) => rows === 3 && columns === 4,
      'The rows give red, green and blue. An offset of 1 is white.',
    ),
  },
  bare: 'matrix',
  example: {
    matrix: [
      [0, 0, 1, 0],
      [0, 1, 0, 0],
      [1, 0, 0, 0],
    ],
  },
  lower: (image, { matrix }) => applyColorMatrix(image, 'colorMatrix', matrix),
});
