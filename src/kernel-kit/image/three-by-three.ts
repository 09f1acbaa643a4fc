import type { Border } from '../../core/border.js';
import type { PixelFormat } from '../../core/pixels.js';
import type { GpuPass } from '../../graph/gpu-pass.js';
import type { Input } from '../../graph/nodes.js';
import type { ImageType } from '../../graph/types.js';
import { constants, defineShader } from '../../wgsl/shader.js';
import { IMAGE_TILE, workgroup } from '../workgroup/workgroups.js';
import { imageInput, imageOutput, pixelsWgsl, threadPerQuad } from './image.js';
import threeByThreeWgsl from './three-by-three.wgsl';

/**
 * Records a filter of each pixel's 3×3 window. `pieces` declare what three-by-three.wgsl asks for. A thread makes
 * `rows` quads: more pay where a triple takes much work.
 */
export function threeByThree(
  label: string,
  pieces: readonly string[],
  rows = 4,
): (pass: GpuPass, source: Input<ImageType>, opaque: boolean) => void {
  const shader = defineShader(label, (variant: { format: PixelFormat; border?: Border; opaque: boolean }) => [
    workgroup(IMAGE_TILE),
    constants({ OPAQUE: variant.opaque, ROWS: rows }),
    pixelsWgsl,
    imageInput('source', variant.format, variant.border),
    imageOutput('result', variant.format),
    ...pieces,
    threeByThreeWgsl,
  ]);
  return (pass, source, opaque) => {
    const { result } = pass;
    const variant = { format: result.format, border: source.border, opaque };
    pass.dispatch(shader(variant), threadPerQuad(result.region, rows), { source, result });
  };
}
