import { type Color, isGray } from '../../core/color.js';
import type { SampleFormat } from '../../core/layout.js';
import { definePointwise } from '../../kernel-kit/define-pointwise.js';
import shadowWgsl from './shadow.wgsl';

/** Gives `tint` in `format`, with its alpha multiplied by the image, a grey. */
export const tintShadow = definePointwise<{ tint: Color; format: SampleFormat }>({
  name: 'dropShadow',
  wgsl: shadowWgsl,
  byColorAlone: true,
  cost: 2,
  result: (_, { tint, format }) => ({ gray: isGray(tint), format }),
});
