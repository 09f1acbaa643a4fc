import * as wasm from '../../../generated/entries.js';
import type { BufferNode, ImageNode } from '../../../graph/nodes.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import { ARRAY_LINE } from '../../../kernel-kit/workgroup/workgroups.js';
import { deriveFromCounts, type TableSmoothing } from '../count/from-counts.js';
import { countHistogram, levelCount } from '../count/histogram.js';
import levelRangeWgsl from './level-range.wgsl';
import stretchWgsl from './stretch.wgsl';

const RANGE_SHADER = { label: 'level range', modules: [levelRangeWgsl], workgroup: ARRAY_LINE };

const stretch = definePointwise<{ range: BufferNode }>({
  name: 'autoLevels',
  wgsl: stretchWgsl,
  cpu: wasm.stretchLevels,
  isolated: true,
  perChannel: true,
  keepsGray: true,
});

/** Stretches to 0..1 what is left when the share `clip` of the pixels is cut from each end of a histogram. */
export function stretchLevels(image: ImageNode, clip: number, byLuma: boolean, smooth?: TableSmoothing): ImageNode {
  const levels = levelCount(image.type.format);
  // With no stride, all three channels read luma's counts.
  const stride = byLuma ? 0 : levels;
  const histograms = countHistogram(image, byLuma ? ['luma'] : ['red', 'green', 'blue'], levels);
  const range = deriveFromCounts(histograms, {
    name: 'level range',
    byteLength: 32,
    gpu: { shader: RANGE_SHADER, workgroups: 1, uniforms: { levels, stride, clip } },
    cpu: ({ result, counts }) => wasm.levelRange({ range: result, counts, levels, stride, clip }),
  });
  return stretch(image, { range: smooth?.(histograms, range) ?? range });
}
