import { scaleColor } from '../../kernels/color/matrix/color-matrix.js';
import { defineOperation } from '../operation.js';

export const invert = defineOperation({
  summary: 'Makes a negative: 1 − c.',
  parameters: {},
  example: {},
  lower: (image) => scaleColor(image, { scale: -1, offset: 1 }, 'invert'),
});
