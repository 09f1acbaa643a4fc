import { number } from '../../core/parameters.js';
import { scaleLight } from '../../kernels/color/tone/tone.js';
import { defineOperation } from '../operation.js';

export const exposure = defineOperation({
  summary: 'Lets in more or less light: c × 2^stops, in linear light.',
  parameters: { stops: number(-32, 32, 'Each doubles the light; negative darkens.') },
  bare: 'stops',
  example: { stops: -1.5 },
  lower: (image, { stops }) => scaleLight(image, new Array(3).fill(2 ** stops), 'exposure'),
});
