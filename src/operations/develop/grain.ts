import { integer, number } from '../../core/parameters.js';
import { addGrain } from '../../kernels/develop/grain/grain.js';
import { defineOperation } from '../operation.js';

export const grain = defineOperation({
  summary: 'Adds film grain, which is strongest in the middle tones.',
  details: [
    'Tones are [shifted](../guides/developing.md#shifting-tones) by `0.4 amount n / ∛(1 + (0.75 / p)³)`, where p is the size of a',
    'grain in pixels. The noise n has a deviation of 1, and is interpolated between points that are p apart, and at least',
    "a pixel. So a small picture has as much grain as a large one that is shrunk. For grain that moves, give each frame's",
    'index as the seed.',
  ].join(' '),
  parameters: {
    amount: number(0, 1, 'At 1, the middle tones deviate by 0.1.').in('%').default(0),
    size: number(0.1, 20, "Of a grain, in thousandths of the picture's longer side.").default(0.6),
    seed: integer(0, 2 ** 32 - 1, 'The same seed gives the same grain.').default(0),
  },
  bare: 'amount',
  example: { amount: 0.6, size: 4 },
  onDemand: true,
  lower: addGrain,
});
