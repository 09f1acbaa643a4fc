import type { GpuPass } from '../../graph/gpu-pass.js';
import type { ShaderSpec } from '../../wgsl/shader.js';
import type { Filtering } from '../define-filter.js';
import { dispatchQuads } from './image.js';
import threeByThreeWgsl from './three-by-three.wgsl';

/**
 * Records a filter of each pixel's 3×3 window, whose modules declare what three-by-three.wgsl expects. A thread makes
 * `rows` quads: more pay where a triple takes much work.
 */
export function threeByThree(
  pass: GpuPass,
  { bindings, type }: Filtering<unknown>,
  shader: ShaderSpec,
  rows = 4,
): void {
  const constants = { ...shader.constants, OPAQUE: type.opaque, ROWS: rows };
  dispatchQuads(pass, { ...shader, modules: [...shader.modules, threeByThreeWgsl], constants }, bindings, rows);
}
