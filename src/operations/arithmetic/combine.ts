import { COMBINE_MODES } from '../../core/abi.js';
import { choice } from '../../core/parameters.js';
import { combineColors } from '../../kernels/arithmetic/combine/combine.js';
import { anotherImage, checkSameSize } from '../inputs.js';
import { defineOperation } from '../operation.js';

export const combine = defineOperation({
  summary: 'Adds, subtracts, multiplies, divides or compares two images, channel by channel.',
  details:
    "With b the other image's c, `subtract` is c − b, `difference` is |c − b|, and `divide` is c / b, or 0 where b is 0. " +
    "This image's alpha and format stay, so convert it to `f32` to keep results outside 0..1.",
  parameters: {
    image: anotherImage('Of the same size. Its alpha is ignored.'),
    mode: choice(COMBINE_MODES, 'What to work out.'),
  },
  bare: 'image',
  example: { image: 'spot', mode: 'difference' },
  onDemand: true,
  check: (image, { image: other }) => checkSameSize('combine', image, { image: other }),
  lower: (image, { image: other, mode }) => combineColors(image, other, mode),
});
