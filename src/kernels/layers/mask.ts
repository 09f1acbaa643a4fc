import * as wasm from '../../generated/entries.js';
import type { ImageNode } from '../../graph/nodes.js';
import { definePointwise } from '../../kernel-kit/define-pointwise.js';
import maskWgsl from './mask.wgsl';

/** Multiplies alpha by the luma and the alpha of `mask`, an image of the same size. */
export const applyMask = definePointwise<{ mask: ImageNode }>({
  name: 'mask',
  wgsl: maskWgsl,
  cpu: wasm.multiplyAlpha,
  keepsGray: true,
  cost: 8,
});
