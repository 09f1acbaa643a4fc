import type { Border } from '../../../core/border.js';
import type { Matrix } from '../../../core/parameters.js';
import { grow } from '../../../core/region.js';
import { type ImageNode, Input, tileNode } from '../../../graph/nodes.js';
import { isOpaqueBytes } from '../../../kernel-kit/image/fixed-point.js';
import { stencilOnCpu } from './stencil-cpu.js';
import { stencilOnGpu } from './stencil-gpu.js';

/** The weights of a square this wide take 4 MB, and go with every tile. */
export const LARGEST_STENCIL = 1001;

/** Lays `matrix`, of odd sides, over the colour channels unflipped, and adds `offset`. Alpha stays as it is. */
export function applyStencil(image: ImageNode, matrix: Matrix, offset: number, border: Border): ImageNode {
  const [width, height] = [matrix[0].length, matrix.length];
  const weights = Float32Array.from(matrix.flat());
  const source = new Input(image, (region) => grow(region, width >> 1, height >> 1), border);
  return tileNode(image.type, {
    name: 'convolve',
    inputs: [source],
    cost: (isOpaqueBytes(image.type) ? 1.5 : 3) * width * height + 6,
    gpu: (pass) => stencilOnGpu(pass, source, { width, height, weights, offset, border }),
    cpu: stencilOnCpu(source, { width, height, weights, offset }),
  });
}
