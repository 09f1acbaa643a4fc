import { KilnError } from '../../core/errors.js';
import { applyMask } from '../../kernels/layers/mask.js';
import { anotherImage } from '../inputs.js';
import { defineOperation } from '../operation.js';

export const mask = defineOperation({
  summary: "Multiplies alpha by another image's luma and alpha.",
  details: 'White keeps a pixel; black or transparent hides it. Colour is left as it is.',
  parameters: { image: anotherImage('The mask, of the same size.') },
  bare: 'image',
  example: { image: 'oval' },
  lower(image, { image: cover }) {
    const [wanted, got] = [image, cover].map(({ type }) => `${type.width}×${type.height}`);
    if (got === wanted) return applyMask(image, { mask: cover });
    throw new KilnError('invalid-parameter', `mask: image must be ${wanted}, the size of what it masks, got ${got}`);
  },
});
