import { choice } from '../../core/parameters.js';
import { PIXEL_FORMATS } from '../../core/pixels.js';
import { convertFormat } from '../../kernels/color/convert.js';
import { defineOperation } from '../operation.js';

export const convert = defineOperation({
  summary: 'Changes how each channel is stored.',
  details:
    'The steps after it keep that precision. `u8` and `u16` clamp to 0..1 and round halves up; `f32` is never clamped.',
  parameters: { format: choice(PIXEL_FORMATS, '8 or 16 bits, or a 32-bit float.') },
  bare: 'format',
  example: { format: 'u16' },
  lower: (image, { format }) => convertFormat(image, format),
});
