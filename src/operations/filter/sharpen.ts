import { number } from '../../core/parameters.js';
import { directSharpen, LARGEST_DIRECT_RADIUS } from '../../kernels/filter/gaussian/gaussian.js';
import { wideSharpen } from '../../kernels/filter/gaussian/wide-gaussian.js';
import { border, defineOperation } from '../operation.js';
import { LARGEST_SIGMA, reachOf, SIGMA_REGIMES } from './gaussian-blur.js';

export const sharpen = defineOperation({
  summary: 'Sharpens by unsharp masking: c + amount × (c − gaussianBlur(c)).',
  details: 'The blur is weighted by alpha, and is not rounded to the format. Alpha stays as it is.',
  parameters: {
    sigma: number(0, LARGEST_SIGMA, 'The size of the detail to bring out, in pixels.').in('px').default(1),
    amount: number(0, 100, '0 changes nothing.').in('%').default(1),
    border,
  },
  bare: 'sigma',
  example: { sigma: 1.5, amount: 2 },
  radius: { of: ({ sigma }) => reachOf(sigma), limit: reachOf(LARGEST_SIGMA) },
  regimes: SIGMA_REGIMES.map((sigma) => ({ sigma })),
  lower: (image, { sigma, amount, border }) =>
    (reachOf(sigma) <= LARGEST_DIRECT_RADIUS ? directSharpen : wideSharpen)(image, sigma, amount, border),
});
