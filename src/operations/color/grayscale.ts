import { applyColorMatrix } from '../../kernels/color/matrix/color-matrix.js';
import { defineOperation } from '../operation.js';
import { saturationMatrix } from './matrices.js';

export const grayscale = defineOperation({
  summary: 'Replaces each colour with its luma: 0.299 R + 0.587 G + 0.114 B.',
  parameters: {},
  example: {},
  lower: (image) => applyColorMatrix(image, 'grayscale', saturationMatrix(0)),
});
