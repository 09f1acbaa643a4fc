import { type GpuPass, Table } from '../../../graph/gpu-pass.js';
import type { Filtering } from '../../../kernel-kit/define-filter.js';
import { dispatchQuads } from '../../../kernel-kit/image/image.js';
import largeStencilWgsl from './large-stencil.wgsl';
import type { Stencil } from './stencil.js';
import stencilWgsl from './stencil.wgsl';

/** Up to this many weights, each size has a shader of its own. Past it, one float sum of them all would drift. */
const MOST_FIXED_WEIGHTS = 225;

/** Small stencils are bound by their loads, which neighbouring rows can share. Large ones need the registers. */
function rowsPerThread(width: number, height: number): number {
  return width * height <= 25 ? 4 : 1;
}

export function stencilOnGpu(pass: GpuPass, { source, type, values }: Filtering<Stencil>): void {
  const { width, height, weights, offset } = values;
  if (weights.length > MOST_FIXED_WEIGHTS) {
    const bindings = { source, weights: new Table(weights), stencil: { size: [width, height], offset } };
    dispatchQuads(pass, { label: 'large stencil', modules: [largeStencilWgsl] }, bindings);
    return;
  }
  const rows = rowsPerThread(width, height);
  const constants = { OPAQUE: type.opaque, WIDTH: width, HEIGHT: height, ROWS: rows };
  dispatchQuads(
    pass,
    { label: 'stencil', modules: [stencilWgsl], constants },
    { source, stencil: { weights, offset } },
    rows,
  );
}
