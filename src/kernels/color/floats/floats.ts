import * as wasm from '../../../generated/entries.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import floatsWgsl from './floats.wgsl';

const floats = definePointwise<{ ofLuma: number }>({
  name: 'floats',
  wgsl: floatsWgsl,
  cpu: wasm.finiteFloats,
  isolated: true,
  result: ({ gray }, { ofLuma }) => ({ format: 'f32', opaque: true, gray: gray || ofLuma === 1 }),
});

/** The stored colours or their luma as opaque floats, for sums that one NaN or infinity would spoil. Those become 0. */
export function finiteFloats(image: ImageNode, of: 'color' | 'luma'): ImageNode {
  return floats(image, { ofLuma: Number(of === 'luma') });
}
