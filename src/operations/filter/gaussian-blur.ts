import { KilnError } from '../../core/errors.js';
import { number } from '../../core/parameters.js';
import { directGaussian, LARGEST_DIRECT_RADIUS } from '../../kernels/filter/gaussian/gaussian.js';
import { wideGaussian } from '../../kernels/filter/gaussian/wide-gaussian.js';
import { border, defineOperation } from '../operation.js';

export const LARGEST_SIGMA = 1000;

/** Direct blurs of each shader, and wide ones that shrink in one dispatch and in two. */
export const SIGMA_REGIMES = [1, 2, 3, 4, 9, 200];

export function reachOf(sigma: number): number {
  return Math.ceil(3 * sigma);
}

export const gaussianBlur = defineOperation({
  summary: 'Blurs with Gaussian weights, cut at 3σ. Give sigma or radius.',
  details: [
    'The weights are `exp(−x² / 2σ²)` out to ceil(3σ), scaled to a sum of 1. Colour is weighted by alpha,',
    'and alpha is blurred too. A σ over 8 is approximated to within 2 levels in 255, at a cost that does not grow.',
  ].join(' '),
  parameters: {
    sigma: number(0, LARGEST_SIGMA, 'The standard deviation, in pixels.').in('px').optional(),
    radius: number(0, 2 * LARGEST_SIGMA, 'Twice sigma.')
      .in('px')
      .optional(),
    border,
  },
  bare: 'sigma',
  example: { sigma: 3 },
  radius: { of: ({ radius = 0, sigma = radius / 2 }) => reachOf(sigma), limit: reachOf(LARGEST_SIGMA) },
  regimes: SIGMA_REGIMES.map((sigma) => ({ sigma, radius: undefined })),
  lower(image, { radius, border, sigma: given }) {
    if ((given === undefined) === (radius === undefined)) {
      const got = given === undefined ? 'neither' : 'both';
      throw new KilnError('invalid-parameter', `gaussianBlur: expected sigma or radius, got ${got}`);
    }
    const sigma = given ?? (radius as number) / 2;
    return (reachOf(sigma) <= LARGEST_DIRECT_RADIUS ? directGaussian : wideGaussian)(image, sigma, border);
  },
});
