import { type ImageNode, pointwiseNode } from '../../../graph/nodes.js';
import lumaWgsl from '../../../kernel-kit/color/luma.wgsl';
import thresholdWgsl from './threshold.wgsl';

/** More than luma's rounding error, and less than the step between the lumas of two 8-bit colours. */
const TIE_MARGIN = 2 ** -21;

/** White where luma is above `level`, and black elsewhere. A grey that equals the level is not above it. */
export function applyThreshold(image: ImageNode, level: number): ImageNode {
  const bar = level + Math.abs(level) * TIE_MARGIN;
  return pointwiseNode(
    image,
    {
      name: 'threshold',
      wgsl: `${lumaWgsl}\n${thresholdWgsl}`,
      bindings: { bar },
      keepsAlpha: true,
      cpu: () => ({ entry: 'threshold', args: [bar] }),
    },
    { gray: true },
  );
}
