import { integer } from '../../core/parameters.js';
import { boxMean, LARGEST_BOX_RADIUS } from '../../kernels/filter/box/box.js';
import { border, defineOperation, radiusUpTo } from '../operation.js';

export const boxBlur = defineOperation({
  summary: 'Takes the mean of a square window, at the same cost for any radius.',
  details: 'Colour is weighted by alpha, and alpha is blurred too.',
  parameters: { radius: integer(0, LARGEST_BOX_RADIUS, 'The window is 2 × radius + 1 pixels wide.').in('px'), border },
  bare: 'radius',
  example: { radius: 4 },
  radius: radiusUpTo(LARGEST_BOX_RADIUS),
  lower: boxMean,
});
