import { type Border, modulo } from '../../core/border.js';
import { boolean, number } from '../../core/parameters.js';
import type { Size } from '../../core/region.js';
import type { ImageNode } from '../../graph/nodes.js';
import { gather, inOrder, type Picking, reversed } from '../../kernels/geometry/gather/gather.js';
import { warpImage } from '../../kernels/geometry/warp/warp.js';
import { defineOperation } from '../operation.js';
import { SAMPLING } from './sampling.js';
import { checkSides } from './sides.js';

export const rotate = defineOperation({
  summary: 'Turns the picture clockwise about its centre, on a canvas that grows to fit. Right angles are exact.',
  parameters: {
    degrees: number(-1e6, 1e6, 'The angle; a negative one turns anticlockwise.').in('deg'),
    crop: boolean("With true, the canvas keeps the source's size.").default(false),
    ...SAMPLING,
  },
  bare: 'degrees',
  example: { degrees: 20 },
  lower(image, { degrees, crop, ...sampling }) {
    const { width, height } = image.type;
    const radians = ((degrees % 360) * Math.PI) / 180;
    const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
    // The slack keeps rounding in the sine and cosine from adding a row or a column.
    const span = (along: number, other: number): number =>
      Math.ceil(along * Math.abs(cos) + other * Math.abs(sin) - 1e-6);
    const canvas = crop ? { width, height } : { width: span(width, height), height: span(height, width) };
    if (degrees % 90 === 0) return turn(image, modulo(degrees / 90, 4), canvas, sampling.border);
    checkSides('rotate', canvas);
    const [x, y] = [(canvas.width - 1) / 2, (canvas.height - 1) / 2];
    const toSource = [
      [cos, sin, (width - 1) / 2 - cos * x - sin * y],
      [-sin, cos, (height - 1) / 2 + sin * x - cos * y],
      [0, 0, 1],
    ];
    return warpImage(image, toSource, { name: 'rotate', ...canvas, ...sampling });
  },
});

/** Centres the turned picture on the canvas, to the nearest whole pixel. */
function turn(image: ImageNode, quarters: number, canvas: Size, border: Border): ImageNode {
  const centred = (size: number, from: number, isReversed: boolean): Picking => {
    const start = Math.ceil((from - size) / 2);
    return isReversed ? reversed(size, from - 1 - start) : inOrder(size, start);
  };
  const { width, height } = image.type;
  const transposes = quarters % 2 === 1;
  return gather(image, {
    name: 'rotate',
    across: centred(canvas.width, transposes ? height : width, quarters === 1 || quarters === 2),
    down: centred(canvas.height, transposes ? width : height, quarters >= 2),
    transposes,
    outside: border,
  });
}
