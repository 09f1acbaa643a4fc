import type { Normalization } from '../../../core/abi.js';
import type { StructValue } from '../../../core/structs.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import denormalizeWgsl from './denormalize.wgsl';
import type { Lane } from './tensor.js';

const step = definePointwise<{ tensor: StructValue<typeof Normalization>; count: number }>({
  name: 'fromTensor',
  wgsl: denormalizeWgsl,
  cost: 1,
  result: (_, { count }) => ({ opaque: count < 4, gray: count === 1 }),
});

/** Undoes `lanes`, whose values are the channels of `image`, in their order. */
export function denormalize(image: ImageNode, lanes: readonly Lane[]): ImageNode {
  const [first, second = first, third = first, alpha = { mean: 0, deviation: 1 }] = lanes;
  const [mean, deviation] = (['mean', 'deviation'] as const).map((key) =>
    [first, second, third, alpha].map((lane) => lane[key]),
  );
  return step(image, { tensor: { mean, deviation, isBgr: Number(first.channel === 2) }, count: lanes.length });
}
