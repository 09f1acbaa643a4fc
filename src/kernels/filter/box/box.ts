import type { Border } from '../../../core/border.js';
import { roundUp } from '../../../core/memory.js';
import * as wasm from '../../../generated/entries.js';
import type { Call, CpuTile, Views } from '../../../graph/cpu-pass.js';
import type { ImageType } from '../../../graph/types.js';
import { defineFilter } from '../../../kernel-kit/define-filter.js';
import { isOpaqueBytes } from '../../../kernel-kit/image/fixed-point.js';
import { boxOnGpu, LARGEST_VALUE } from './box-gpu.js';

export const LARGEST_BOX_RADIUS = 2000;
/** On the CPU, the sum of a whole window of bytes fits 31 bits up to here. */
const LARGEST_BYTES_RADIUS = 1450;

/** The alpha-weighted mean of a square window, by running sums. */
export const boxMean = defineFilter<{ radius: number; border: Border }>({
  name: 'boxBlur',
  radius: ({ radius }) => radius,
  cost: (_, image) => (isOpaqueBytes(image) ? 10 : 32),
  alpha: 'filtered',
  keepsGray: true,
  acceptsGray: true,
  gpu: (pass, { source, type: { opaque }, values: { radius } }) => boxOnGpu(pass, { source, radius, opaque }),
  cpu: ({ result, source, radius }, tile, { type }) => boxOnCpu({ result, source }, tile, radius, type),
});

export function boxOnCpu(views: Views, tile: CpuTile, radius: number, type: ImageType): Call {
  // A row of 32-bit values, with room for the vectors that run past its end.
  const rowBytes = 4 * type.channels * (tile.region.width + 2 * radius + 16);
  if (isOpaqueBytes(type) && radius <= LARGEST_BYTES_RADIUS) {
    return wasm.boxMeanBytes({ radius, columns: tile.scratch(rowBytes), zeros: tile.scratch(rowBytes / 4), ...views });
  }
  const pitch = roundUp(rowBytes, 16);
  return wasm.boxMean({ radius, largest: LARGEST_VALUE, rows: tile.scratch(5 * pitch), pitch, ...views });
}
