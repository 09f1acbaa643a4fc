import { KilnError } from '../../core/errors.js';
import { integer } from '../../core/parameters.js';
import { gather, inOrder } from '../../kernels/geometry/gather/gather.js';
import { defineOperation } from '../operation.js';
import { LARGEST_SIDE, side } from './sides.js';

export const crop = defineOperation({
  summary: 'Keeps a rectangle, which must lie inside the image.',
  parameters: {
    x: integer(0, LARGEST_SIDE, 'Its left edge.').in('px').default(0),
    y: integer(0, LARGEST_SIDE, 'Its top edge.').in('px').default(0),
    width: side('Its width.'),
    height: side('Its height.'),
  },
  example: { x: 90, y: 20, width: 120, height: 100 },
  lower(image, { x, y, width, height }) {
    const { type } = image;
    if (x + width > type.width || y + height > type.height) {
      const [sum, limit, got] =
        x + width > type.width ? ['x + width', type.width, x + width] : ['y + height', type.height, y + height];
      throw new KilnError(
        'invalid-parameter',
        `crop: ${sum} must be at most ${limit} to stay inside the ${type.width}×${type.height} image, got ${got}`,
      );
    }
    return gather(image, { name: 'crop', across: inOrder(width, x), down: inOrder(height, y) });
  },
});
