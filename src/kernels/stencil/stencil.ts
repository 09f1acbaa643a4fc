import type { Border } from '../../core/border.js';
import type { Matrix } from '../../core/parameters.js';
import type { PixelFormat } from '../../core/pixels.js';
import { grow } from '../../core/region.js';
import { type ImageNode, Input, tileNode } from '../../graph/nodes.js';
import { constants, defineShader } from '../../wgsl/shader.js';
import { imageInput, imageOutput, pixelsWgsl, threadPerQuad } from '../shared/image.js';
import { IMAGE_TILE, workgroup } from '../shared/workgroups.js';
import stencilWgsl from './stencil.wgsl';

/** The weights of a square this wide just fit a uniform buffer. */
export const LARGEST_STENCIL = 127;
/** On the CPU, the width in which a window of float rows stays in cache. */
const CPU_BLOCK = 256;

/** Small stencils are bound by their loads, which neighbouring rows can share. Large ones need the registers. */
function rowsPerThread(width: number, height: number): number {
  return width * height <= 25 ? 4 : 1;
}

const stencilShader = defineShader(
  'stencil',
  (stencil: { format: PixelFormat; border: Border; opaque: boolean; width: number; height: number }) => {
    const { format, border, opaque, width, height } = stencil;
    const rows = rowsPerThread(width, height);
    return [
      workgroup(IMAGE_TILE),
      constants({
        OPAQUE: opaque,
        WIDTH: width,
        HEIGHT: height,
        ROWS: rows,
        OUTPUTS: 4 * rows,
        WINDOW_WIDTH: width + 3,
        WINDOW_HEIGHT: height + rows - 1,
        WEIGHT_VECTORS: Math.ceil((width * height) / 4),
      }),
      pixelsWgsl,
      imageInput('source', format, border),
      imageOutput('result', format),
      stencilWgsl,
    ];
  },
);

/** Lays `matrix`, of odd sides, over the colour channels unflipped, and adds `offset`. Alpha stays as it is. */
export function applyStencil(image: ImageNode, matrix: Matrix, offset: number, border: Border): ImageNode {
  const { format, opaque } = image.type;
  const [width, height] = [matrix[0].length, matrix.length];
  const weights = Float32Array.from(matrix.flat());
  const source = new Input(image, (region) => grow(region, width >> 1, height >> 1), border);
  return tileNode(image.type, {
    name: 'convolve',
    inputs: [source],
    cost: 4 * width * height + 8,
    gpu(pass) {
      pass.dispatch(
        stencilShader({ format, border, opaque, width, height }),
        threadPerQuad(pass.result.region, rowsPerThread(width, height)),
        { source, result: pass.result, stencil: { weights, offset } },
      );
    },
    cpu(tile) {
      const scratch = tile.scratch(16 * (height + 1) * (Math.min(tile.region.width, CPU_BLOCK) + width + 3));
      tile.call(
        'stencil',
        tile.output,
        tile.input(source),
        tile.read(weights),
        width,
        height,
        offset,
        CPU_BLOCK,
        scratch,
      );
    },
  });
}
