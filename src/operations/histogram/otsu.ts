import { applyOtsu } from '../../kernels/histogram/otsu/otsu.js';
import { defineOperation } from '../operation.js';

export const otsu = defineOperation({
  summary: 'Black and white, at the level that best parts the dark pixels from the light.',
  details:
    "White where luma's bin is above OpenCV's Otsu level: the first that makes the variance between the two classes " +
    'greatest. There are 256 bins on `u8` images, and 65,536 on deeper ones.',
  parameters: {},
  example: {},
  lower: applyOtsu,
});
