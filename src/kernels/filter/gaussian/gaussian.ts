import type { Border } from '../../../core/border.js';
import * as wasm from '../../../generated/entries.js';
import { type ImageNode, withChannels } from '../../../graph/nodes.js';
import { defineFilter } from '../../../kernel-kit/define-filter.js';
import { isOpaqueBytes } from '../../../kernel-kit/image/fixed-point.js';
import { filteredFacts } from '../../../kernel-kit/image/image.js';
import { blurBytes, blurFloats } from './gaussian-cpu.js';
import { blurOnGpu } from './gaussian-gpu.js';

export const LARGEST_DIRECT_RADIUS = 24;

const gaussian = defineFilter<{ halfKernel: readonly number[]; border: Border }>({
  name: 'gaussianBlur',
  radius: ({ halfKernel }) => halfKernel.length - 1,
  cost: ({ halfKernel }, image) => (isOpaqueBytes(image) ? 1 : 2) * (3 * halfKernel.length + 3),
  alpha: 'filtered',
  keepsGray: true,
  acceptsGray: true,
  gpu: (pass, { source, values }) => blurOnGpu(pass, source, values.halfKernel),
  cpu: ({ result, source, halfKernel }, tile, { type }) =>
    (isOpaqueBytes(type) ? blurBytes : blurFloats)({ result, source }, tile, halfKernel, type),
});

const unsharp = defineFilter<{ halfKernel: readonly number[]; amount: number; border: Border }>({
  name: 'sharpen',
  radius: ({ halfKernel }) => halfKernel.length - 1,
  cost: ({ halfKernel }) => 6 * halfKernel.length + 14,
  alpha: 'kept',
  keepsGray: true,
  acceptsGray: true,
  gpu: (pass, { source, values }) => blurOnGpu(pass, source, values.halfKernel, values.amount),
  cpu({ source, halfKernel, amount, border }, tile, { type }) {
    const blurred = tile.scratchView({ ...type, ...filteredFacts(type, border), format: 'f32' }, tile.region);
    tile.call(blurFloats({ result: blurred, source }, tile, halfKernel, type));
    return wasm.moveAway({ blurred, amount });
  },
});

/** Normalised weights, by distance from the centre. */
export function gaussianWeights(sigma: number, radius: number): number[] {
  const weights = Array.from({ length: radius + 1 }, (_, x) =>
    x === 0 ? 1 : Math.exp((-x * x) / (2 * sigma * sigma)),
  );
  const total = 2 * weights.reduce((sum, weight) => sum + weight) - 1;
  return weights.map((weight) => weight / total);
}

/** The Gaussian as it is defined, for a σ whose radius is at most `LARGEST_DIRECT_RADIUS`. */
export function directGaussian(image: ImageNode, sigma: number, border: Border): ImageNode {
  return gaussian(image, { halfKernel: gaussianWeights(sigma, Math.ceil(3 * sigma)), border });
}

/** Moves each colour `amount` times its distance further from that blur, which is never stored. */
export function directSharpen(image: ImageNode, sigma: number, amount: number, border: Border): ImageNode {
  // A transparent border thins out the blur's alpha, which one channel cannot show.
  const source = border === 'transparent' ? withChannels(image, 4) : image;
  return unsharp(source, { halfKernel: gaussianWeights(sigma, Math.ceil(3 * sigma)), amount, border });
}
