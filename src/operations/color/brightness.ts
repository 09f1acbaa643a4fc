import { number } from '../../core/parameters.js';
import { scaleColor } from '../../kernels/color/matrix/color-matrix.js';
import { defineOperation } from '../operation.js';

export const brightness = defineOperation({
  summary: 'Scales the encoded values: c × amount.',
  parameters: { amount: number(0, 65535, '0 is black, and 1 changes nothing.').in('%') },
  bare: 'amount',
  example: { amount: 1.3 },
  lower: (image, { amount }) => scaleColor(image, { scale: amount, offset: 0 }, 'brightness'),
});
