import { KilnError } from '../../core/errors.js';
import { number } from '../../core/parameters.js';
import { directGaussian, LARGEST_DIRECT_RADIUS } from '../../kernels/gaussian/gaussian.js';
import { wideGaussian } from '../../kernels/gaussian/wide-gaussian.js';
import { border, defineOperation } from '../operation.js';

export const gaussianBlur = defineOperation({
  summary: 'Blurs with Gaussian weights, cut at 3σ. Give sigma or radius.',
  parameters: {
    sigma: number(0, 1000, 'The standard deviation, in pixels.').optional(),
    radius: number(0, 2000, 'Twice sigma.').optional(),
    border,
  },
  bare: 'sigma',
  lower(image, { radius, border, sigma: given }) {
    if ((given === undefined) === (radius === undefined)) {
      const got = given === undefined ? 'neither' : 'both';
      throw new KilnError('invalid-parameter', `gaussianBlur: expected sigma or radius, got ${got}`);
    }
    const sigma = given ?? (radius as number) / 2;
    return (3 * sigma <= LARGEST_DIRECT_RADIUS ? directGaussian : wideGaussian)(image, sigma, border);
  },
});
