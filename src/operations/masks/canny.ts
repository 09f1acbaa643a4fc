import { choice, number } from '../../core/parameters.js';
import { withAlphaOf } from '../../kernels/arithmetic/channels/channels.js';
import { findEdges } from '../../kernels/vision/canny/canny.js';
import { unpackBits } from '../../kernels/vision/mask/bits.js';
import { defineOperation } from '../operation.js';

/** No Sobel gradient of levels in 0..1 is longer. */
const LONGEST_GRADIENT = 8;

export const canny = defineOperation({
  summary: 'Finds thin, connected edges, and draws them white on black.',
  details:
    "It is OpenCV's `Canny` with a 3×3 aperture, pixel for pixel, on 8-bit luma, with thresholds of round(255 × value) " +
    'in either order. It does not blur first. Alpha stays. See [edges, masks and regions](../guides/regions.md#edges).',
  parameters: {
    low: number(0, LONGEST_GRADIENT, 'An edge goes on while its gradient is over this.').default(0.2),
    high: number(0, LONGEST_GRADIENT, 'An edge must be over this somewhere.').default(0.6),
    norm: choice(['l1', 'l2'], "A gradient's length: |x| + |y|, or the Euclidean one.").default('l1'),
  },
  example: { low: 0.1, high: 0.3 },
  onDemand: true,
  lower(image, { low, high, norm }) {
    const edges = findEdges(image, [Math.round(255 * low), Math.round(255 * high)], norm === 'l2');
    return withAlphaOf(unpackBits(edges, image.type), image);
  },
});
