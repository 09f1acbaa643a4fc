import type { ImageNode } from '../../graph/nodes.js';
import { definePointwise } from '../../kernel-kit/define-pointwise.js';
import roundCornersWgsl from './round-corners.wgsl';

const roundCorners = definePointwise<{ size: readonly number[]; radius: number }>({
  name: 'roundCorners',
  wgsl: roundCornersWgsl,
  keepsGray: true,
  cost: 8,
  result: ({ opaque }, { radius }) => ({ opaque: opaque && radius === 0 }),
});

/** A radius stops at half the shorter side, where two arcs meet. */
export function cutCorners(image: ImageNode, radius: number): ImageNode {
  const { width, height } = image.type;
  return roundCorners(image, { size: [width, height], radius: Math.min(radius, width / 2, height / 2) });
}
