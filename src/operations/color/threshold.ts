import { number } from '../../core/parameters.js';
import { applyThreshold } from '../../kernels/color/threshold/threshold.js';
import { defineOperation } from '../operation.js';

export const threshold = defineOperation({
  summary: 'White where luma is above a level, and black elsewhere.',
  parameters: { level: number(0, 1, 'The scale is 0..1, not 0..255.').in('%').default(0.5) },
  bare: 'level',
  example: { level: 0.5 },
  lower: (image, { level }) => applyThreshold(image, level),
});
