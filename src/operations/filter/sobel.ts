import { sobelGradient } from '../../kernels/filter/sobel/sobel.js';
import { border, defineOperation } from '../operation.js';

export const sobel = defineOperation({
  summary: 'Finds edges: each colour channel becomes the length of its 3×3 Sobel gradient.',
  details:
    'The gradient is not scaled, so a step from black to white gives 4. Convert to `f32` first to keep values above 1.',
  parameters: { border },
  example: {},
  lower: sobelGradient,
});
