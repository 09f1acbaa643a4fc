import { integer, number } from '../../core/parameters.js';
import { LARGEST_BOX_RADIUS } from '../../kernels/filter/box/box.js';
import { filterGuided } from '../../kernels/filter/guided/guided.js';
import { anotherImage, checkSameSize } from '../inputs.js';
import { border, defineOperation, radiusUpTo } from '../operation.js';

export const guidedFilter = defineOperation({
  summary: "Smooths, and keeps the image's edges or takes on a guide's, at the same cost for any radius.",
  details: [
    "He, Sun and Tang's, for each channel p. I is the guide's luma, or with no guide p itself. With box means,",
    '`a = cov(I, p) / (var(I) + epsilon)` and `b = mean(p) − a mean(I)`; the result is `mean(a) I + mean(b)`.',
    'Alpha stays as it is. A `transparent` border is left out of the means. Values must lie within ±700.',
  ].join(' '),
  parameters: {
    radius: integer(0, LARGEST_BOX_RADIUS, 'The window is 2 × radius + 1 pixels wide.').in('px'),
    epsilon: number(1e-6, 100, 'Detail whose variance is well under this is smoothed away.').default(0.01),
    guide: anotherImage('An image of the same size, such as the photo that a rough mask belongs to.').optional(),
    border,
  },
  bare: 'radius',
  example: { radius: 6, epsilon: 0.02 },
  radius: radiusUpTo(LARGEST_BOX_RADIUS),
  onDemand: true,
  check: (image, { guide }) => checkSameSize('guidedFilter', image, { guide }),
  lower: filterGuided,
});
