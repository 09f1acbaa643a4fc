import { number } from '../../core/parameters.js';
import { scaleColor } from '../../kernels/color/matrix/color-matrix.js';
import { defineOperation } from '../operation.js';

export const contrast = defineOperation({
  summary: 'Moves each value away from mid-grey: (c − ½) × amount + ½.',
  parameters: { amount: number(0, 100, '0 is flat grey, and 1 changes nothing.').in('%') },
  bare: 'amount',
  example: { amount: 1.6 },
  lower: (image, { amount }) => scaleColor(image, { scale: amount, offset: (1 - amount) / 2 }, 'contrast'),
});
