import { integer, number } from '../../core/parameters.js';
import { aboveMean } from '../../kernels/filter/box/above-mean.js';
import { LARGEST_BOX_RADIUS } from '../../kernels/filter/box/box.js';
import { border, defineOperation, radiusUpTo } from '../operation.js';

export const adaptiveThreshold = defineOperation({
  summary: "White where luma is above its window's mean luma less an offset, and black elsewhere.",
  details: 'It suits a page that is unevenly lit. Alpha stays as it is, and does not weight the mean.',
  parameters: {
    radius: integer(0, LARGEST_BOX_RADIUS, 'The window is 2 × radius + 1 pixels wide.').in('px'),
    offset: number(-1, 1, 'On the scale 0..1. A little above 0 keeps plain paper white.').in('%').default(0),
    border,
  },
  bare: 'radius',
  example: { radius: 7, offset: 0.02 },
  radius: radiusUpTo(LARGEST_BOX_RADIUS),
  lower: (image, { radius, offset, border }) => aboveMean(image, radius, offset, border),
});
