import * as wasm from '../../../generated/entries.js';
import type { ImageNode } from '../../../graph/nodes.js';
import type { Facts, ImageType } from '../../../graph/types.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import mixWgsl from './mix.wgsl';
import mixUnderMaskWgsl from './mix-under-mask.wgsl';

/** Every image has the same size. */
interface Mixing {
  other: ImageNode;
  amount: number;
}

function sharedFacts({ opaque, gray }: ImageType, { other }: Mixing): Facts {
  return { opaque: opaque && other.type.opaque, gray: gray && other.type.gray };
}

export const mixEvenly = definePointwise<Mixing>({
  name: 'mix',
  wgsl: mixWgsl,
  cpu: wasm.mixEvenly,
  cost: 10,
  result: sharedFacts,
});

export const mixUnderMask = definePointwise<Mixing & { mask: ImageNode }>({
  name: 'mix',
  wgsl: mixUnderMaskWgsl,
  cpu: wasm.mixUnderMask,
  cost: 16,
  result: sharedFacts,
});
