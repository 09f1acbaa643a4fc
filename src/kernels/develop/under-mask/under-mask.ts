import type { Color } from '../../../core/color.js';
import type { Size } from '../../../core/region.js';
import { type ImageNode, type Input, sourceNode } from '../../../graph/nodes.js';
import { colorimetryOf, type ImageType, planeOf } from '../../../graph/types.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import { wholeInput } from '../../../kernel-kit/values.js';
import type { UniformValue } from '../../../wgsl/uniforms.js';
import { conesFrom, oklabOf } from '../oklab.js';
import { onSrgbCurve } from '../srgb-curve.js';
import underMaskWgsl from './under-mask.wgsl';

/** Places are in shares of the image's width and height. */
export interface Masks {
  readonly linear?: readonly number[];
  readonly radial?: readonly number[];
  readonly feather: number;
  readonly luma?: readonly number[];
  readonly color?: Color;
  readonly tolerance: number;
  readonly softness: number;
  /** Of the same size. It is read on sRGB's curve, where white is 1, as it is not on HDR's. */
  readonly image?: ImageNode;
  readonly invert: boolean;
  readonly amount: number;
}

const WHITE = /* @__PURE__ */ sourceNode(/* @__PURE__ */ planeOf({ width: 1, height: 1 }, 'u8'), Uint8Array.of(255));

interface Images {
  readonly original: ImageNode;
  /** The original, as the ranges see it. */
  readonly guide: ImageNode;
  readonly mask: ImageNode | Input<ImageType>;
}

const mixUnder = definePointwise<Images & Record<string, UniformValue | Images[keyof Images]>>({
  name: 'underMask',
  wgsl: underMaskWgsl,
  cost: 40,
  result: ({ opaque, gray }, { original: { type } }) => ({
    opaque: opaque && type.opaque,
    gray: gray && type.gray,
    format: type.format,
  }),
});

/** The edited image is the main input, so that its last steps fuse with this one. */
export function mixUnderMasks(original: ImageNode, edited: ImageNode, masks: Masks): ImageNode {
  const { type } = original;
  const { linear, radial, feather, luma = [0, 1], color, tolerance, softness, image, invert, amount } = masks;
  return mixUnder(edited, {
    original,
    guide: masks.luma || color ? onSrgbCurve(original) : original,
    mask: image ? onSrgbCurve(image) : wholeInput(WHITE),
    linear: linear ? progressAlong(linear, type) : [0, 0, 0],
    center: radial ? [radial[0] * type.width, radial[1] * type.height] : [0, 0],
    perRadius: radial ? [1 / (radial[2] * type.width), 1 / (radial[3] * type.height)] : [0, 0],
    feather,
    lumaRange: luma,
    usesColor: color !== undefined,
    toCones: conesFrom(colorimetryOf(type)).flat(),
    wanted: color ? oklabOf(color) : [0, 0, 0],
    tolerance,
    softness,
    shares: invert ? [amount, 0] : [0, amount],
  });
}

/** Worked out in pixels, so that the gradient's bands cross its line at right angles on a picture of any shape. */
function progressAlong([x0, y0, x1, y1]: readonly number[], { width, height }: Size): number[] {
  const [dx, dy] = [(x1 - x0) * width, (y1 - y0) * height];
  return [dx, dy, -x0 * width * dx - y0 * height * dy].map((it) => it / (dx * dx + dy * dy));
}
