import * as wasm from '../../../generated/entries.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import thresholdWgsl from './threshold.wgsl';

/** More than luma's rounding error, and less than the step between the lumas of two 8-bit colours. */
const TIE_MARGIN = 2 ** -21;

const threshold = definePointwise<{ bar: number }>({
  name: 'threshold',
  wgsl: thresholdWgsl,
  // Compiled code is as fast, but a page that scans documents has no room for the compiler's 22 kB.
  cpu: wasm.threshold,
  keepsAlpha: true,
  byColorAlone: true,
  result: () => ({ gray: true }),
});

/** White where luma is above `level`, and black elsewhere. A grey that equals the level is not above it. */
export function applyThreshold(image: ImageNode, level: number): ImageNode {
  return threshold(image, { bar: level + Math.abs(level) * TIE_MARGIN });
}
