import type { Border } from '../../../core/border.js';
import type { PixelFormat } from '../../../core/pixels.js';
import { type GpuPass, Table } from '../../../graph/gpu-pass.js';
import type { Input } from '../../../graph/nodes.js';
import type { ImageType } from '../../../graph/types.js';
import { imageInput, imageOutput, pixelsWgsl, threadPerQuad } from '../../../kernel-kit/image/image.js';
import { IMAGE_TILE, workgroup } from '../../../kernel-kit/workgroup/workgroups.js';
import { constants, defineShader } from '../../../wgsl/shader.js';
import largeStencilWgsl from './large-stencil.wgsl';
import stencilWgsl from './stencil.wgsl';

export interface Stencil {
  readonly width: number;
  readonly height: number;
  /** Row by row. */
  readonly weights: Float32Array;
  readonly offset: number;
  readonly border: Border;
}

/** Up to this many weights, each size has a shader of its own. Past it, one float sum of them all would drift. */
const MOST_FIXED_WEIGHTS = 225;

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

const largeStencilShader = defineShader(
  'large stencil',
  ({ format, border }: { format: PixelFormat; border: Border }) => [
    workgroup(IMAGE_TILE),
    pixelsWgsl,
    imageInput('source', format, border),
    imageOutput('result', format),
    largeStencilWgsl,
  ],
);

export function stencilOnGpu(pass: GpuPass, source: Input<ImageType>, stencil: Stencil): void {
  const { width, height, weights, offset, border } = stencil;
  const { format, opaque } = source.node.type;
  const { result } = pass;
  if (weights.length > MOST_FIXED_WEIGHTS) {
    const bindings = { source, result, weights: new Table(weights), stencil: { size: [width, height], offset } };
    pass.dispatch(largeStencilShader({ format, border }), threadPerQuad(result.region), bindings);
    return;
  }
  const grid = threadPerQuad(result.region, rowsPerThread(width, height));
  pass.dispatch(stencilShader({ format, border, opaque, width, height }), grid, {
    source,
    result,
    stencil: { weights, offset },
  });
}
