import { number } from '../../core/parameters.js';
import { removeHaze } from '../../kernels/develop/dehaze/dehaze.js';
import { defineOperation } from '../operation.js';

export const dehaze = defineOperation({
  summary: 'Takes haze away, most where it is thickest, or adds it.',
  details: [
    "A is the [airlight](../guides/developing.md#airlight). The haze h is the darkest channel of a pixel's",
    "[surroundings](../guides/developing.md#surroundings) over A's, and at most 1. With r = 0.7 amount h, each c is to change by",
    '`d = (c − A) r / (1 − r)`, or for a negative amount by `d = 0.3 amount (1 + h) (c − A)`.',
    'It changes by `d s / √(d² + s²)`, where s is the room between c and 0 or 1, so nothing clips.',
  ].join(' '),
  parameters: { amount: number(-1, 1, 'Below 0 it adds haze.').in('%').default(0) },
  bare: 'amount',
  example: { amount: 0.7 },
  onDemand: true,
  lower: removeHaze,
});
