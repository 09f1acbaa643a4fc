import { cutCorners } from '../../kernels/layers/round-corners.js';
import { LARGEST_SIDE } from '../geometry/sides.js';
import { length } from '../length.js';
import { defineOperation } from '../operation.js';

export const roundCorners = defineOperation({
  summary: 'Makes the corners transparent, along smooth arcs. A radius of 50% makes a square a circle.',
  details: [
    "In each corner, alpha is multiplied by `radius + ½ − d`, kept in 0..1, where d is the distance from the pixel's centre",
    "to the arc's. The radius stops at half the shorter side. Colour is left as it is.",
  ].join(' '),
  parameters: { radius: length(0, LARGEST_SIDE, 'The radius of the arcs.').default('10%') },
  bare: 'radius',
  example: { radius: '25%' },
  onDemand: true,
  lower: (image, { radius }) => cutCorners(image, radius(image.type)),
});
