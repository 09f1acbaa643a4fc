import type { ImageNode, Input } from '../../../graph/nodes.js';
import { type ImageType, rgbaOf } from '../../../graph/types.js';
import { defineImage } from '../../../kernel-kit/define-image.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import { wholeInput } from '../../../kernel-kit/values.js';
import { smallCopy } from '../../geometry/resample/small-copy.js';
import { throughSrgbCurve } from '../srgb-curve.js';
import { type BilateralGrid, copyUnderGrid, GRID, surroundingsOf } from '../surroundings/surroundings.js';
import airlightWgsl from './airlight.wgsl';
import dehazeWgsl from './dehaze.wgsl';

/** A block of this many pixels of the small copy averages a lamp or a white car away. */
const BLOCK = 8;

const findAirlight = defineImage<{ copy: Input<ImageType>; blocks: number[] }>({
  name: 'dehaze: airlight',
  wgsl: airlightWgsl,
  cost: 20_000,
});

const dehaze = definePointwise<BilateralGrid & { air: Input<ImageType>; amount: number }>({
  name: 'dehaze',
  wgsl: dehazeWgsl,
  constants: GRID,
  keepsAlpha: true,
  keepsGray: true,
  cost: 70,
});

function airlightOf(image: ImageNode): ImageNode {
  const copy = copyUnderGrid(image);
  const [width, height] = [copy.type.width, copy.type.height].map((it) => Math.ceil(it / BLOCK));
  const values = { copy: wholeInput(smallCopy(copy, { width, height })), blocks: [width, height] };
  return findAirlight(rgbaOf({ width: 1, height: 1 }, 'f32', { opaque: true }), values);
}

export function removeHaze(image: ImageNode, { amount }: { amount: number }): ImageNode {
  if (amount === 0) return image;
  return throughSrgbCurve(image, (it) =>
    dehaze(it, { ...surroundingsOf(it, 'darkest'), air: wholeInput(airlightOf(it)), amount }),
  );
}
