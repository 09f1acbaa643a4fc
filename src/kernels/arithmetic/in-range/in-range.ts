import type { ColorRange } from '../../../core/abi.js';
import type { StructValue } from '../../../core/structs.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import inHsvRangeWgsl from './in-hsv-range.wgsl';
import inRgbRangeWgsl from './in-rgb-range.wgsl';

/** More than the rounding error of a level or of a saturation, and far less than a 16-bit level. */
const TIE_MARGIN = 2 ** -21;

type Values = { range: StructValue<typeof ColorRange> };

const SHARED = { name: 'inRange', keepsAlpha: true, byColorAlone: true, result: () => ({ gray: true }) };

const STEPS = {
  rgb: definePointwise<Values>({ ...SHARED, wgsl: inRgbRangeWgsl }),
  hsv: definePointwise<Values>({ ...SHARED, wgsl: inHsvRangeWgsl, cost: 12 }),
};

/** White where a colour lies from `min` to `max`, and black elsewhere. One that equals an end is inside. */
export function markRange(
  image: ImageNode,
  space: 'rgb' | 'hsv',
  min: readonly number[],
  max: readonly number[],
): ImageNode {
  // A hue's error depends on the pixel, so the kernel allows for that. A saturation's does not shrink with it.
  const marginsOf = ([a, b, c]: readonly number[]): number[] => (space === 'hsv' ? [0, 1, c] : [a, b, c]);
  const widened = (ends: readonly number[], sign: 1 | -1): number[] =>
    marginsOf(ends).map((size, i) => ends[i] + sign * Math.abs(size) * TIE_MARGIN);
  return STEPS[space](image, { range: { low: widened(min, -1), high: widened(max, 1) } });
}
