import { diagonal } from '../../../core/matrix.js';
import * as wasm from '../../../generated/entries.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { colorimetryOf, type Facts } from '../../../graph/types.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import { transformLight } from '../space/transform-light.js';
import powerCurveWgsl from './power-curve.wgsl';
import scaleLightWgsl from './scale-light.wgsl';

/** A few roundings of a 32-bit float. */
const ROUNDING = 2 ** -22;

const powerCurve = definePointwise<{ black: number; scale: number; leastBase: number; exponent: number }>({
  name: 'powerCurve',
  wgsl: powerCurveWgsl,
  cpu: wasm.powerCurve,
  perChannel: true,
  keepsGray: true,
  cost: 24,
});

/** ((c − black) / (white − black))^(1 / gamma), where a negative base counts as 0. */
export function applyPowerCurve(
  image: ImageNode,
  name: string,
  black: number,
  white: number,
  gamma: number,
): ImageNode {
  const scale = 1 / (white - black);
  // A root is steep at 0, and would turn the rounding error of a pixel that is exactly `black` into a visible grey.
  const leastBase = Math.abs(black * scale) * ROUNDING;
  return powerCurve(image, { black, scale, leastBase, exponent: 1 / gamma }, name);
}

const scaleOnSrgbCurve = definePointwise<{ gains: readonly number[] }>({
  name: 'scaleLight',
  wgsl: scaleLightWgsl,
  cpu: ({ gains }, tile) => wasm.scaleLight({ gains: tile.read(Float32Array.from(gains)) }),
  perChannel: true,
  cost: 48,
  result: (image, { gains }) => ({ gray: staysGray(image, gains) }),
});

/** Multiplies red, green and blue, each by its gain, in linear light. */
export function scaleLight(image: ImageNode, gains: readonly number[], name: string): ImageNode {
  const space = colorimetryOf(image.type);
  if (space.curve === 'srgb') return scaleOnSrgbCurve(image, { gains }, name);
  const result = { gray: staysGray(image.type, gains) };
  return transformLight(image, { from: space, to: space, matrix: diagonal(gains), result }, name);
}

function staysGray({ gray }: Facts, gains: readonly number[]): boolean {
  return gray && new Set(gains).size === 1;
}
