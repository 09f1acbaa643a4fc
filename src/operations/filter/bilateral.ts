import { integer, number } from '../../core/parameters.js';
import { bilateralMean, LARGEST_BILATERAL_RADIUS } from '../../kernels/filter/bilateral/bilateral.js';
import { border, defineOperation, radiusUpTo } from '../operation.js';

const LEAST_SIGMA = 0.0001;

export const bilateral = defineOperation({
  summary: 'Smooths within areas of like colour, and keeps the edges between them.',
  details: [
    "As OpenCV's: the mean of the disc of that radius, in which a pixel at a distance d has the weight",
    '`exp(−d² / 2 sigmaSpace² − (|ΔR| + |ΔG| + |ΔB|)² / 2 sigmaColor²)`. Alpha stays as it is.',
  ].join(' '),
  parameters: {
    radius: integer(0, LARGEST_BILATERAL_RADIUS, "The disc's radius. The cost grows with its square.").in('px'),
    sigmaColor: number(LEAST_SIGMA, 3, 'How unlike two colours may be, on the scale 0..1, not 0..255.')
      .in('%')
      .default(0.1),
    sigmaSpace: number(LEAST_SIGMA, 1000, 'In pixels; by default half the radius.').in('px').optional(),
    border,
  },
  bare: 'radius',
  example: { radius: 6, sigmaColor: 0.25 },
  radius: radiusUpTo(50),
  lower: (image, { radius, sigmaSpace = Math.max(LEAST_SIGMA, radius / 2), ...rest }) =>
    bilateralMean(image, { radius, sigmaSpace, ...rest }),
});
