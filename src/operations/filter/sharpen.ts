import { number } from '../../core/parameters.js';
import { convertFormat } from '../../kernels/color/convert/convert.js';
import { unsharpMask } from '../../kernels/filter/local-contrast/local-contrast.js';
import { border, defineOperation } from '../operation.js';
import { gaussianBlur, LARGEST_SIGMA, reachOf } from './gaussian-blur.js';

export const sharpen = defineOperation({
  summary: 'Sharpens by unsharp masking: c + amount × (c − gaussianBlur(c)).',
  details: 'The blur is weighted by alpha, and is not rounded to the format. Alpha stays as it is.',
  parameters: {
    sigma: number(0, LARGEST_SIGMA, 'The size of the detail to bring out, in pixels.').default(1),
    amount: number(0, 100, '0 changes nothing.').default(1),
    border,
  },
  bare: 'sigma',
  example: { sigma: 1.5, amount: 2 },
  radius: { of: ({ sigma }) => reachOf(sigma), limit: reachOf(LARGEST_SIGMA) },
  lower(image, { sigma, amount, border }) {
    // The amount would multiply the blur's rounding too.
    const deeper = convertFormat(image, image.type.format === 'u8' ? 'u16' : 'f32');
    return unsharpMask(image, gaussianBlur.lower(deeper, { sigma, radius: undefined, border }), amount);
  },
});
