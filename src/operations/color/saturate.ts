import { number } from '../../core/parameters.js';
import { applyColorMatrix } from '../../kernels/color/matrix/color-matrix.js';
import { defineOperation } from '../operation.js';
import { saturationMatrix } from './matrices.js';

export const saturate = defineOperation({
  summary: 'Moves each colour away from its grey: luma + (c − luma) × amount.',
  parameters: { amount: number(0, 100, '0 is grey, and 1 changes nothing.').in('%') },
  bare: 'amount',
  example: { amount: 1.8 },
  lower: (image, { amount }) => applyColorMatrix(image, 'saturate', saturationMatrix(amount)),
});
