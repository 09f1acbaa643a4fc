import { PIXEL_FORMATS } from '../../../core/pixels.js';
import { type ImageNode, Input, pointwiseNode } from '../../../graph/nodes.js';
import wideWgsl from '../../../kernel-kit/math/wide.wgsl';
import runningTotalsWgsl from '../../../kernel-kit/workgroup/running-totals.wgsl';
import { ARRAY_LINE, workgroup } from '../../../kernel-kit/workgroup/workgroups.js';
import { constants, defineShader } from '../../../wgsl/shader.js';
import { deriveFromCounts } from '../count/from-counts.js';
import { countHistogram, levelCount } from '../count/histogram.js';
import otsuWgsl from './otsu.wgsl';
import otsuLevelWgsl from './otsu-level.wgsl';

const levelShader = defineShader('otsu level', () => [
  workgroup(ARRAY_LINE),
  runningTotalsWgsl,
  wideWgsl,
  otsuLevelWgsl,
]);

/** White where luma's level is above the one that best splits its histogram, and black elsewhere. */
export function applyOtsu(image: ImageNode): ImageNode {
  const levels = levelCount(image.type.format);
  const format = PIXEL_FORMATS.indexOf(image.type.format);
  const level = new Input(
    deriveFromCounts(countHistogram(image, ['luma'], levels), {
      name: 'otsu level',
      byteLength: 4,
      gpu: { shader: levelShader, workgroups: 1, uniforms: { levels } },
      cpu: { entry: 'otsuLevel', args: [levels] },
    }),
  );
  return pointwiseNode(
    image,
    {
      name: 'otsu',
      wgsl: `${constants({ FORMAT: format })}\n${otsuWgsl}`,
      bindings: { level },
      inputs: [level],
      isolated: true,
      cpu: (tile) => ({ entry: 'otsu', args: [tile.input(level), format] }),
    },
    { gray: true },
  );
}
