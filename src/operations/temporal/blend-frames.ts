import { number } from '../../core/parameters.js';
import { mixEvenly } from '../../kernels/arithmetic/mix/mix.js';
import { filterRecursively } from '../../kernels/temporal/recursive-filter.js';
import { defineOperation } from '../operation.js';

export const blendFrames = defineOperation({
  summary: 'Mixes each frame with those before it, so that what moves leaves a fading trail.',
  details: 'A `mix` of the frame with its own last result. A still, or a first frame, stays as it is.',
  parameters: { amount: number(0, 0.99, "The last result's share.").in('%').default(0.5) },
  bare: 'amount',
  example: { amount: 0.8 },
  lower: (image) => image,
  lowerFrame: (image, { amount }, state) =>
    filterRecursively(image, 'blendFrames', state, (frame, other) =>
      mixEvenly(frame, { other, amount }, 'blendFrames'),
    ),
});
