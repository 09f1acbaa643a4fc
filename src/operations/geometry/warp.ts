import { invalidParameter, matrix } from '../../core/parameters.js';
import { backwards } from '../../kernels/geometry/warp/homography.js';
import { warpImage } from '../../kernels/geometry/warp/warp.js';
import { defineOperation } from '../operation.js';
import { SAMPLING } from './sampling.js';
import { side } from './sides.js';

export const warp = defineOperation({
  summary: 'Moves the picture by an affine or a perspective matrix.',
  details: [
    'As in OpenCV, the matrix takes a source pixel (x, y, 1) to its place in the result,',
    'and pixel centres are at whole coordinates. Colour is weighted by alpha, and `bicubic` has a = −½.',
    'The filter does not widen, so `resize` first to shrink by more than about half.',
  ].join(' '),
  parameters: {
    matrix: matrix(
      'two or three rows of three numbers',
      (rows, columns) => (rows === 2 || rows === 3) && columns === 3,
      'Two rows for an affine map, or three for a perspective one.',
    ),
    width: side("The result's width; by default the source's.").optional(),
    height: side("The result's height; by default the source's.").optional(),
    ...SAMPLING,
  },
  bare: 'matrix',
  example: {
    matrix: [
      [1.2, 0.2, 10],
      [0.1, 1.1, 5],
      [0.002, 0, 1],
    ],
  },
  lower(image, { matrix, width = image.type.width, height = image.type.height, ...sampling }) {
    const toSource = backwards([matrix[0], matrix[1], matrix[2] ?? [0, 0, 1]], { width, height });
    if (!toSource) throw invalidParameter('warp', 'matrix', 'invertible, and not singular', matrix);
    return warpImage(image, toSource, { name: 'warp', width, height, ...sampling });
  },
});
