import type { ImageNode } from '../../../graph/nodes.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import { throughSrgbCurve } from '../srgb-curve.js';
import grainWgsl from './grain.wgsl';

/** A deviation of 0.1 in the middle tones. */
const LARGEST_SHIFT = 0.4;

const grain = definePointwise<{ seed: number; pointsPerPixel: number; strength: number }>({
  name: 'grain',
  wgsl: grainWgsl,
  keepsAlpha: true,
  keepsGray: true,
  cost: 50,
});

export function addGrain(
  image: ImageNode,
  { amount, size, seed }: Record<'amount' | 'size' | 'seed', number>,
): ImageNode {
  if (amount === 0) return image;
  const spacing = (size * Math.max(image.type.width, image.type.height)) / 1000;
  // Grains that are small beside a pixel average out, as they would if the full-size picture were shrunk.
  const strength = (LARGEST_SHIFT * amount) / Math.cbrt(1 + (0.75 / spacing) ** 3);
  return throughSrgbCurve(image, (it) => grain(it, { seed, pointsPerPixel: 1 / Math.max(1, spacing), strength }));
}
