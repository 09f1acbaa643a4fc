import { color } from '../../core/color.js';
import { KilnError } from '../../core/errors.js';
import { integer } from '../../core/parameters.js';
import { gather, inOrder } from '../../kernels/geometry/gather/gather.js';
import { border, defineOperation } from '../operation.js';
import { checkSides, LARGEST_SIDE } from './sides.js';

const margin = (edge: string) =>
  integer(0, LARGEST_SIDE, `Pixels to add ${edge}, in place of all.`).in('px').optional();

export const pad = defineOperation({
  summary: 'Adds margins, filled with a colour or from the image itself.',
  parameters: {
    all: integer(0, LARGEST_SIDE, 'Pixels to add on each side.').in('px').default(0),
    top: margin('above'),
    right: margin('on the right'),
    bottom: margin('below'),
    left: margin('on the left'),
    background: color('A colour for the margins, in place of a border.').optional(),
    border: border.default('transparent'),
  },
  bare: 'all',
  example: { all: 24, border: 'mirror' },
  lower(image, { all, top = all, right = all, bottom = all, left = all, background, border }) {
    if (background && border !== 'transparent') {
      throw new KilnError('invalid-parameter', `pad: expected a background or the border ${border}, got both`);
    }
    const [width, height] = [left + image.type.width + right, top + image.type.height + bottom];
    checkSides('pad', { width, height });
    const outside = background ?? border;
    return gather(image, { name: 'pad', across: inOrder(width, -left), down: inOrder(height, -top), outside });
  },
});
