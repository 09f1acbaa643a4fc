import { number } from '../../core/parameters.js';
import { applyVibrance } from '../../kernels/color/vibrance/vibrance.js';
import { defineOperation } from '../operation.js';

export const vibrance = defineOperation({
  summary: 'Saturates dull colours most, and leaves vivid ones nearly alone.',
  details: 'c + (c − luma) × amount × (1 − chroma), where chroma is max(R, G, B) − min(R, G, B), and at most 1.',
  parameters: { amount: number(-1, 10, '0 changes nothing, 1 is strong, and negative mutes.').in('%') },
  bare: 'amount',
  example: { amount: 1 },
  lower: (image, { amount }) => applyVibrance(image, { amount }),
});
