import type { Border } from '../../../core/border.js';
import type { Matrix } from '../../../core/matrix.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { defineFilter } from '../../../kernel-kit/define-filter.js';
import { isOpaqueBytes } from '../../../kernel-kit/image/fixed-point.js';
import { stencilOnCpu } from './stencil-cpu.js';
import { stencilOnGpu } from './stencil-gpu.js';

/** The weights of a square this wide take 4 MB, and go with every tile. */
export const LARGEST_STENCIL = 1001;

/** A convolution's weights, row by row, with what is added to its sums. */
export interface Stencil {
  readonly width: number;
  readonly height: number;
  readonly weights: Float32Array;
  readonly offset: number;
  readonly border: Border;
}

const stencil = defineFilter<Stencil>({
  name: 'convolve',
  radius: ({ width, height }) => [width >> 1, height >> 1],
  cost: ({ width, height }, image) => (isOpaqueBytes(image) ? 1.5 : 3) * width * height + 6,
  alpha: 'kept',
  keepsGray: true,
  gpu: stencilOnGpu,
  cpu: stencilOnCpu,
});

/** Lays `matrix`, of odd sides, over the colour channels unflipped, and adds `offset`. */
export function applyStencil(image: ImageNode, matrix: Matrix, offset: number, border: Border): ImageNode {
  const weights = Float32Array.from(matrix.flat());
  return stencil(image, { width: matrix[0].length, height: matrix.length, weights, offset, border });
}
