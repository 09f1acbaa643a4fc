import { color } from '../../core/color.js';
import { flattenOnto } from '../../kernels/layers/flatten.js';
import { defineOperation } from '../operation.js';

export const flatten = defineOperation({
  summary: 'Lays the image over a colour.',
  details: 'The result is opaque, unless the colour is translucent itself.',
  parameters: { background: color('What shows through.').default('white') },
  bare: 'background',
  example: { background: 'gold' },
  lower: (image, { background }) => flattenOnto(image, background),
});
