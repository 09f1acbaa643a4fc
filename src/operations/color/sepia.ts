import { number } from '../../core/parameters.js';
import { applyColorMatrix } from '../../kernels/color/matrix/color-matrix.js';
import { defineOperation } from '../operation.js';
import { partWayTo } from './matrices.js';

const SEPIA = [
  [0.393, 0.769, 0.189],
  [0.349, 0.686, 0.168],
  [0.272, 0.534, 0.131],
];

export const sepia = defineOperation({
  summary: 'Tones the picture brown, like an old print.',
  details: "The matrix is that of CSS's `sepia()`.",
  parameters: { amount: number(0, 1, '0 changes nothing.').in('%').default(1) },
  bare: 'amount',
  example: {},
  lower: (image, { amount }) => applyColorMatrix(image, 'sepia', partWayTo(SEPIA, amount)),
});
