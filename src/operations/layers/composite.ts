import { BLEND_MODES } from '../../core/abi.js';
import { choice, integer, number } from '../../core/parameters.js';
import { compositeLayer } from '../../kernels/layers/composite.js';
import { anotherImage } from '../inputs.js';
import { defineOperation } from '../operation.js';

const FARTHEST = 1e9;

export const composite = defineOperation({
  summary: 'Lays another image on top, with a blend mode.',
  details:
    'Source-over with the blend modes of [W3C Compositing and Blending](https://www.w3.org/TR/compositing-1/), on the ' +
    "encoded values, as CSS does it. The result has the lower image's size and format, and the layer is cut at its edges.",
  parameters: {
    image: anotherImage('The layer, of any size and format.'),
    mode: choice(BLEND_MODES, 'How its colours mix with those below.').default('normal'),
    opacity: number(0, 1, "Multiplies the layer's alpha.").in('%').default(1),
    x: integer(-FARTHEST, FARTHEST, "Where the layer's left edge goes.").in('px').default(0),
    y: integer(-FARTHEST, FARTHEST, "Where the layer's top edge goes.").in('px').default(0),
  },
  bare: 'image',
  example: { image: 'badge', mode: 'hard-light', x: 20, y: 40 },
  lower: (image, { image: layer, ...placement }) => compositeLayer(image, layer, placement),
});
