import { choice } from '../../core/parameters.js';
import { gather, inOrder, reversed } from '../../kernels/geometry/gather/gather.js';
import { defineOperation } from '../operation.js';

export const flip = defineOperation({
  summary: 'Mirrors the image.',
  parameters: {
    axis: choice(['horizontal', 'vertical'], 'horizontal swaps left and right, and vertical swaps top and bottom.'),
  },
  bare: 'axis',
  example: { axis: 'horizontal' },
  lower: (image, { axis }) =>
    gather(image, {
      name: 'flip',
      across: (axis === 'horizontal' ? reversed : inOrder)(image.type.width),
      down: (axis === 'vertical' ? reversed : inOrder)(image.type.height),
    }),
});
