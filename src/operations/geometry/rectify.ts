import { invalidParameter } from '../../core/parameters.js';
import { checkNotInLine, fourPoints, perspectiveBetween } from '../../core/perspective.js';
import { distanceBetween, type Point, turn } from '../../core/points.js';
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
  lower(image, { corners, width = sideOf(corners, 0), height = sideOf(corners, 1), ...sampling }) {
    checkNotInLine('rectify', 'corners', corners);
    checkSides('rectify', { width, height });
    // A side of one pixel has its two corners in one place, and shows the first.
    const [right, bottom] = [width, height].map((length) => Math.max(1, length - 1));
    const frame = corners.map((_, i): Point => [i % 3 ? right : 0, i > 1 ? bottom : 0]);
    const toSource = isConvex(corners) && backwards(perspectiveBetween(corners, frame), { width, height });
    if (!toSource) throw invalidParameter('rectify', 'corners', 'in order round a convex shape', corners);
    return warpImage(image, toSource, { name: 'rectify', width, height, ...sampling });
  },
});

function sideOf(corners: readonly Point[], first: number): number {
  const lengths = [first, first + 2].map((i) => distanceBetween(corners[i], corners[(i + 1) % 4]));
  return Math.round(Math.max(...lengths)) + 1;
}

function isConvex(corners: readonly Point[]): boolean {
  const turns = corners.map((corner, i) => turn(corner, corners[(i + 1) % 4], corners[(i + 2) % 4]));
  return turns.every((it) => it * turns[0] > 0);
}
