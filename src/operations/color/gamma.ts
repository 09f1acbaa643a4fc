import { number } from '../../core/parameters.js';
import { applyPowerCurve } from '../../kernels/color/tone/tone.js';
import { defineOperation } from '../operation.js';

export const gamma = defineOperation({
  summary: 'Bends the midtones, and keeps black and white: c^(1 / gamma).',
  details: 'A negative value counts as 0.',
  parameters: { gamma: number(0.01, 100, 'Above 1 lightens, and below 1 darkens.') },
  bare: 'gamma',
  example: { gamma: 0.6 },
  lower: (image, { gamma }) => applyPowerCurve(image, 'gamma', 0, 1, gamma),
});
