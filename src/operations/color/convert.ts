import { COLOR_SPACES } from '../../core/color-spaces.js';
import { KilnError } from '../../core/errors.js';
import { SAMPLE_BYTES } from '../../core/layout.js';
import { choice } from '../../core/parameters.js';
import { PIXEL_FORMATS } from '../../core/pixels.js';
import { convertFormat } from '../../kernels/color/convert.js';
import { convertColors } from '../../kernels/color/space/transform-light.js';
import { defineOperation } from '../operation.js';

export const convert = defineOperation({
  summary: 'Changes how each channel is stored, or the colour space.',
  details:
    'The steps after it keep that precision. `u8` and `u16` clamp to 0..1 and round halves up; `f32` is never clamped.',
  parameters: {
    format: choice(PIXEL_FORMATS, '8 or 16 bits, or a 32-bit float.').optional(),
    colorSpace: choice(COLOR_SPACES, 'The values change, and the colours stay.').optional(),
  },
  bare: 'format',
  example: { format: 'u16' },
  lower(image, { format, colorSpace }) {
    if (!format && !colorSpace)
      throw new KilnError('invalid-parameter', 'convert: expected a format or a colorSpace, got neither');
    // Colours are converted in the deeper of the two formats.
    const deep =
      format && SAMPLE_BYTES[format] > SAMPLE_BYTES[image.type.format] ? convertFormat(image, format) : image;
    return convertFormat(colorSpace ? convertColors(deep, colorSpace) : deep, format ?? image.type.format);
  },
});
