import { BLEND_MODES } from '../../core/abi.js';
import { boolean, choice, integer, number, parseOptions } from '../../core/parameters.js';
import type { Size } from '../../core/region.js';
import type { ImageNode } from '../../graph/nodes.js';
import { compositeLayer } from '../../kernels/layers/composite.js';
import { position } from '../geometry/fit.js';
import { resize } from '../geometry/resize.js';
import { LARGEST_SIDE } from '../geometry/sides.js';
import { anotherImage } from '../inputs.js';
import { length } from '../length.js';
import { defineOperation } from '../operation.js';

const FARTHEST = 1e9;

export const composite = defineOperation({
  summary: 'Lays another image on top, once or as tiles, with a blend mode.',
  details: [
    'Source-over with the blend modes of [W3C Compositing and Blending](https://www.w3.org/TR/compositing-1/), on the',
    "encoded values, as CSS does it. The result has the lower image's size and format, and the layer is cut at its edges.",
    "The layer's left edge is at `margin + floor(g × (image width − layer width − 2 × margin)) + x`, where g is 0, ½ or 1",
    'by `gravity`, and its top edge likewise. Tiles repeat every way from there. Lengths are rounded to whole pixels.',
  ].join(' '),
  parameters: {
    image: anotherImage('The layer, of any size and format.'),
    mode: choice(BLEND_MODES, 'How its colours mix with those below.').default('normal'),
    opacity: number(0, 1, "Multiplies the layer's alpha.").in('%').default(1),
    x: integer(-FARTHEST, FARTHEST, 'How far right of its place the layer goes.').in('px').default(0),
    y: integer(-FARTHEST, FARTHEST, 'How far below its place the layer goes.').in('px').default(0),
    gravity: position('The corner, the edge or the centre that is its place.').default('top-left'),
    margin: length(0, LARGEST_SIDE, "How far it keeps from the image's edges.").default(0),
    scale: number(0.001, 1, "Resizes it, in its own shape, to fit this share of the image's width and height.")
      .in('%')
      .optional(),
    tile: boolean('Whether it repeats over the whole image.').default(false),
    gap: length(0, LARGEST_SIDE, "The space between tiles, up to the image's own width and height.").default(0),
  },
  bare: 'image',
  example: { image: 'badge', mode: 'hard-light', x: 20, y: 40 },
  lower(image, { image: given, scale, gravity, margin, x, y, tile, gap, ...blending }) {
    const { type } = image;
    const layer = scale ? fittedTo(given, type, scale) : given;
    const inset = Math.round(margin(type));
    const place = (side: keyof Size, share: number): number =>
      inset + Math.floor(share * (type[side] - layer.type[side] - 2 * inset));
    return compositeLayer(image, layer, {
      ...blending,
      x: x + place('width', gravity[0]),
      y: y + place('height', gravity[1]),
      gap: tile ? Math.round(gap(type)) : undefined,
    });
  },
});

function fittedTo(layer: ImageNode, image: Size, share: number): ImageNode {
  const [width, height] = [image.width, image.height].map((side) => Math.max(1, Math.round(share * side)));
  return resize.lower(layer, parseOptions('composite', resize.parameters, { width, height, fit: 'inside' }));
}
