import type { CpuTile } from '../../../graph/cpu-pass.js';
import { TRIPLES_PITCH, wholeWeights } from '../../../kernel-kit/image/fixed-point.js';

/** The width in which a window of float rows stays in cache. */
const BLOCK = 128;
const WEIGHT_BITS = 15;

/** `weights` are by distance from the centre, and `source` is a view. */
export function blurFloats(tile: CpuTile, source: number, weights: readonly number[]): void {
  const radius = weights.length - 1;
  // Rows start on cache lines, an odd number of them apart, so that a column of taps spreads over the whole cache.
  const pitch = 64 * (Math.ceil((BLOCK + 2 * radius) / 4) | 1);
  const scratch = tile.scratch((tile.region.height + 2 * radius + 2) * pitch);
  tile.call('gaussian', tile.output, source, tile.read(Float32Array.from(weights)), radius, BLOCK, pitch, scratch);
}

export function blurBytes(tile: CpuTile, source: number, [middle, ...others]: readonly number[]): void {
  const radius = others.length;
  const weights = tile.read(wholeWeights([middle / 2, ...others], 2 ** WEIGHT_BITS));
  const scratch = tile.scratch((tile.region.height + 2 * radius + 2) * TRIPLES_PITCH);
  tile.call('gaussianBytes', tile.output, source, weights, radius, scratch);
}
