import { PIXEL_FORMATS } from '../../../core/pixels.js';
import { type ImageNode, Input, pointwiseNode } from '../../../graph/nodes.js';
import runningTotalsWgsl from '../../../kernel-kit/workgroup/running-totals.wgsl';
import { ARRAY_LINE, workgroup } from '../../../kernel-kit/workgroup/workgroups.js';
import { constants, defineShader } from '../../../wgsl/shader.js';
import { deriveFromCounts } from '../count/from-counts.js';
import { countHistogram, levelCount } from '../count/histogram.js';
import levelRangeWgsl from './level-range.wgsl';
import stretchWgsl from './stretch.wgsl';

const rangeShader = defineShader('level range', () => [workgroup(ARRAY_LINE), runningTotalsWgsl, levelRangeWgsl]);

/** Stretches to 0..1 what is left when the share `clip` of the pixels is cut from each end of a histogram. */
export function stretchLevels(image: ImageNode, clip: number, byLuma: boolean): ImageNode {
  const levels = levelCount(image.type.format);
  const format = PIXEL_FORMATS.indexOf(image.type.format);
  // With no stride, all three channels read luma's counts.
  const stride = byLuma ? 0 : levels;
  const range = new Input(
    deriveFromCounts(countHistogram(image, byLuma ? ['luma'] : ['red', 'green', 'blue'], levels), {
      name: 'level range',
      byteLength: 32,
      gpu: { shader: rangeShader, workgroups: 1, uniforms: { levels, stride, clip } },
      cpu: { entry: 'levelRange', args: [levels, stride, clip] },
    }),
  );
  return pointwiseNode(image, {
    name: 'autoLevels',
    wgsl: `${constants({ FORMAT: format })}\n${stretchWgsl}`,
    bindings: { range },
    inputs: [range],
    isolated: true,
    perChannel: true,
    cpu: (tile) => ({ entry: 'stretchLevels', args: [tile.input(range), format] }),
  });
}
