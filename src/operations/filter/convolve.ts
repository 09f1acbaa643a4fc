import { invalidParameter, matrix, number } from '../../core/parameters.js';
import { applyStencil, LARGEST_STENCIL } from '../../kernels/filter/stencil/stencil.js';
import { border, defineOperation } from '../operation.js';

const isOddSide = (side: number): boolean => side % 2 === 1 && side <= LARGEST_STENCIL;

export const convolve = defineOperation({
  summary: 'Lays a kernel over the colour channels, unflipped: sum / divisor + offset.',
  details: 'The kernel is centred on each pixel in turn. Alpha stays as it is, and does not weight the sum.',
  parameters: {
    kernel: matrix(
      `equal rows of numbers, with an odd height and width of at most ${LARGEST_STENCIL}`,
      (rows, columns) => isOddSide(rows) && isOddSide(columns),
      'The weights, row by row.',
    ),
    divisor: number(-1e9, 1e9, "By default the kernel's sum, or 1 where that is 0.").optional(),
    offset: number(-1000, 1000, 'Added after dividing; 1 is white.').in('%').default(0),
    border,
  },
  bare: 'kernel',
  example: {
    kernel: [
      [-2, -1, 0],
      [-1, 1, 1],
      [0, 1, 2],
    ],
  },
  radius: { of: ({ kernel }) => Math.max(kernel.length, kernel[0].length) >> 1, limit: 63 },
  lower(image, { kernel, offset, border, divisor = defaultDivisor(kernel.flat()) }) {
    if (divisor === 0) throw invalidParameter('convolve', 'divisor', 'a number other than 0', divisor);
    const weights = kernel.map((row) => row.map((weight) => weight / divisor));
    return applyStencil(image, weights, offset, border);
  },
});

function defaultDivisor(weights: readonly number[]): number {
  const sum = weights.reduce((total, weight) => total + weight);
  const magnitude = weights.reduce((total, weight) => total + Math.abs(weight), 0);
  // 0.1 + 0.2 − 0.3 is meant as 0, and dividing by what is left of it would blow the picture out.
  return Math.abs(sum) <= 1e-12 * magnitude ? 1 : sum;
}
