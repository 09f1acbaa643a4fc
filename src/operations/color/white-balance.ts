import { color } from '../../core/color.js';
import { lightOf, luminanceOf } from '../../core/color-spaces.js';
import { invalidParameter, number } from '../../core/parameters.js';
import { colorimetryOf } from '../../graph/types.js';
import { scaleLight } from '../../kernels/color/tone/tone.js';
import { defineOperation } from '../operation.js';

export const whiteBalance = defineOperation({
  summary: 'Warms or cools the picture, or removes a colour cast.',
  details:
    'In linear light, red, green and blue are multiplied by 2^temperature, 2^−tint and 2^−temperature, and divided by ' +
    'those of `neutral`. The three gains are then scaled alike, so that `neutral` keeps its luminance.',
  parameters: {
    temperature: number(-2, 2, 'Positive is warmer, and negative is cooler. It is not in kelvins.').default(0),
    tint: number(-2, 2, 'Positive is more magenta, and negative is more green.').default(0),
    neutral: color('A colour in the picture that should be grey, as an eyedropper picks it.').default('white'),
  },
  bare: 'temperature',
  example: { temperature: 0.5 },
  lower(image, { temperature, tint, neutral }) {
    const space = colorimetryOf(image.type);
    const cast = lightOf(neutral, space);
    if (Math.min(...neutral.slice(0, 3)) < 0.5 / 255) {
      const levels = neutral.slice(0, 3).map((value) => Math.round(255 * value));
      throw invalidParameter('whiteBalance', 'neutral', 'a colour with some red, green and blue', `rgb(${levels})`);
    }
    const shift = [2 ** temperature, 2 ** -tint, 2 ** -temperature];
    const scale = luminanceOf(cast, space) / luminanceOf(shift, space);
    const gains = shift.map((gain, channel) => (scale * gain) / cast[channel]);
    return scaleLight(image, gains, 'whiteBalance');
  },
});
