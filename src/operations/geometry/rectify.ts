import { invalidParameter } from '../../core/parameters.js';
import { checkCorners, fourPoints, perspectiveBetween, rectangleOf, sideLengths } from '../../core/perspective.js';
import { backwards } from '../../kernels/geometry/warp/homography.js';
import { warpImage } from '../../kernels/geometry/warp/warp.js';
import { border, defineOperation } from '../operation.js';
import { SAMPLING } from './sampling.js';
import { checkSides, side } from './sides.js';

export const rectify = defineOperation({
  summary: 'Flattens something four-sided, such as a page that was photographed at an angle.',
  details: [
    "The perspective `warp` that takes the corners to the centres of the result's corner pixels.",
    'By default each side is the longer of the two that it comes from, rounded, plus 1.',
  ].join(' '),
  parameters: {
    corners: fourPoints('Top left, top right, bottom right and bottom left.'),
    width: side("The result's width.").optional(),
    height: side("The result's height.").optional(),
    ...SAMPLING,
    border,
  },
  bare: 'corners',
  example: {
    corners: [
      [40, 20],
      [150, 5],
      [155, 100],
      [10, 80],
    ],
  },
  lower(image, { corners, filter, border, ...size }) {
    checkCorners('rectify', corners);
    const [across, down] = sideLengths(corners).map((length) => Math.round(length) + 1);
    const { width = across, height = down } = size;
    checkSides('rectify', { width, height });
    // A side of one pixel has its two corners in one place, and shows the first.
    const frame = rectangleOf(Math.max(1, width - 1), Math.max(1, height - 1));
    const toSource = backwards(perspectiveBetween(corners, frame), { width, height });
    if (!toSource) throw invalidParameter('rectify', 'corners', 'further from being in a line', corners);
    return warpImage(image, toSource, { name: 'rectify', width, height, filter, border });
  },
});
