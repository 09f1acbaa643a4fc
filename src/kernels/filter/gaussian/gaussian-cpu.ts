import { GAUSSIAN_WEIGHT_BITS, LANES_PITCH } from '../../../core/abi.js';
import * as wasm from '../../../generated/entries.js';
import type { Call, CpuTile, Views } from '../../../graph/cpu-pass.js';
import type { ImageType } from '../../../graph/types.js';
import { wholeWeights } from '../../../kernel-kit/image/fixed-point.js';

/** The bytes of a block's row of floats, so that a window of such rows stays in cache. */
const BLOCK_BYTES = 2048;

/** `weights` are by distance from the centre. */
export function blurFloats(views: Views, tile: CpuTile, weights: readonly number[], { channels }: ImageType): Call {
  const radius = weights.length - 1;
  const block = BLOCK_BYTES / 4 / channels;
  // Rows start on cache lines, an odd number of them apart, so that a column of taps spreads over the whole cache.
  const pitch = 64 * (Math.ceil(((block + 2 * radius) * channels) / 16) | 1);
  const scratch = tile.scratch((tile.region.height + 2 * radius + 2) * pitch);
  return wasm.gaussian({ weights: tile.read(Float32Array.from(weights)), radius, block, pitch, scratch, ...views });
}

export function blurBytes(views: Views, tile: CpuTile, [middle, ...others]: readonly number[]): Call {
  const radius = others.length;
  const weights = tile.read(wholeWeights([middle / 2, ...others], 2 ** GAUSSIAN_WEIGHT_BITS));
  const scratch = tile.scratch((tile.region.height + 2 * radius + 2) * LANES_PITCH);
  return wasm.gaussianBytes({ weights, radius, scratch, ...views });
}
