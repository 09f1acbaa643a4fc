import { applyMask } from '../../kernels/layers/mask.js';
import { anotherImage, checkSameSize } from '../inputs.js';
import { defineOperation } from '../operation.js';

export const mask = defineOperation({
  summary: "Multiplies alpha by another image's luma and alpha.",
  details: 'White keeps a pixel; black or transparent hides it. Colour is left as it is.',
  parameters: { image: anotherImage('The mask, of the same size.') },
  bare: 'image',
  example: { image: 'oval' },
  lower(image, { image: cover }) {
    checkSameSize('mask', image, { image: cover });
    return applyMask(image, { mask: cover });
  },
});
