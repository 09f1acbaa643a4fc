import { number } from '../../core/parameters.js';
import { averageWhereStill } from '../../kernels/temporal/denoise/temporal-denoise.js';
import { filterRecursively } from '../../kernels/temporal/recursive-filter.js';
import { defineOperation } from '../operation.js';

export const temporalDenoise = defineOperation({
  summary: 'Averages noise away over frames wherever the picture holds still, and leaves what moves alone.',
  details:
    'Let d be its own last result less the frame. Over 3×3 pixels, the motion m is the greatest of: the root of the ' +
    "mean of d² (summed over RGBA, over 3), twice any colour's |mean of d|, and half any colour's |d| at the centre. " +
    'The colour gains `d × amount × (1 − smoothstep(1.5, 3, m / sigma))`. A still, or a first frame, stays as it is.',
  parameters: {
    sigma: number(0.001, 0.25, "The noise's standard deviation, on the scale 0..1, not 0..255.").in('%').default(0.02),
    amount: number(0, 0.95, "The last result's share where nothing moves.").in('%').default(0.8),
  },
  bare: 'sigma',
  example: { sigma: 0.03 },
  lower: (image) => image,
  lowerFrame: (image, settings, state) =>
    filterRecursively(image, 'temporalDenoise', state, (_, previous) => averageWhereStill(image, previous, settings)),
});
