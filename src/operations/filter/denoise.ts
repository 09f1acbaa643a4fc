import { integer, number } from '../../core/parameters.js';
import { removeNoise } from '../../kernels/filter/denoise/denoise.js';
import { border, defineOperation } from '../operation.js';

function radiusOf({ sigma, radius }: { sigma: number; radius?: number }): number {
  return radius ?? (sigma < 0.15 ? 7 : 10);
}

export const denoise = defineOperation({
  summary: 'Removes noise, and keeps edges and texture.',
  details: [
    'Non-local means: the mean of a square, in which a pixel has the weight `exp(−max(d − 2σ², 0) / h²)`.',
    "d is the mean squared difference in colour between the 5×5 patch round it and the centre's,",
    'and h is `0.29 σ^0.65`, held between 0.45σ and 1.05σ. Alpha stays as it is.',
  ].join(' '),
  parameters: {
    sigma: number(0.0001, 1, "The noise's deviation, on the scale 0..1, not 0..255.").in('%'),
    radius: integer(0, 50, "The square's; by default 7, or 10 from a sigma of 0.15. The cost grows with its square.")
      .in('px')
      .optional(),
    border,
  },
  bare: 'sigma',
  example: { sigma: 0.06 },
  radius: { of: radiusOf, limit: 50 },
  onDemand: true,
  lower: (image, values) => removeNoise(image, { ...values, radius: radiusOf(values) }),
});
