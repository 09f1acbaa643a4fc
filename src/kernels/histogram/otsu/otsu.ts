import * as wasm from '../../../generated/entries.js';
import type { BufferNode, ImageNode } from '../../../graph/nodes.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import { ARRAY_LINE } from '../../../kernel-kit/workgroup/workgroups.js';
import { deriveFromCounts } from '../count/from-counts.js';
import { countHistogram, levelCount } from '../count/histogram.js';
import otsuWgsl from './otsu.wgsl';
import otsuLevelWgsl from './otsu-level.wgsl';

const LEVEL_SHADER = { label: 'otsu level', modules: [otsuLevelWgsl], workgroup: ARRAY_LINE };

const otsu = definePointwise<{ level: BufferNode }>({
  name: 'otsu',
  wgsl: otsuWgsl,
  cpu: wasm.otsu,
  isolated: true,
  keepsAlpha: true,
  byColorAlone: true,
  result: () => ({ gray: true }),
});

/** White where luma's level is above the one that best splits its histogram, and black elsewhere. */
export function applyOtsu(image: ImageNode): ImageNode {
  const levels = levelCount(image.type.format);
  const level = deriveFromCounts(countHistogram(image, ['luma'], levels), {
    name: 'otsu level',
    byteLength: 4,
    gpu: { shader: LEVEL_SHADER, workgroups: 1, uniforms: { levels } },
    cpu: (addresses) => wasm.otsuLevel({ ...addresses, levels }),
  });
  return otsu(image, { level });
}
