import { number } from '../../core/parameters.js';
import { mixEvenly, mixUnderMask } from '../../kernels/arithmetic/mix/mix.js';
import { anotherImage, checkSameSize } from '../inputs.js';
import { defineOperation } from '../operation.js';

export const mix = defineOperation({
  summary: 'Fades towards another image, everywhere or under a mask.',
  details:
    "From this pixel a to the other b, it is a + t (b − a), where t is `amount` times the mask's luma and alpha. " +
    'Alpha is mixed too, and colour is weighted by it.',
  parameters: {
    image: anotherImage('Of the same size.'),
    amount: number(0, 1, '0 keeps this image, and 1 gives the other.').in('%').default(1),
    mask: anotherImage('Of the same size. Black or transparent keeps this image.').optional(),
  },
  bare: 'image',
  example: { image: 'spot', amount: 0.4 },
  lower(image, { image: other, amount, mask }) {
    checkSameSize('mix', image, { image: other, mask });
    return mask ? mixUnderMask(image, { other, mask, amount }) : mixEvenly(image, { other, amount });
  },
});
