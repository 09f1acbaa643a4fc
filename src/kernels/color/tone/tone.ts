import { type ImageNode, pointwiseNode } from '../../../graph/nodes.js';
import srgbWgsl from '../../../kernel-kit/color/srgb.wgsl';
import powerCurveWgsl from './power-curve.wgsl';
import scaleLightWgsl from './scale-light.wgsl';

/** A few roundings of a 32-bit float. */
const ROUNDING = 2 ** -22;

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
  return pointwiseNode(image, {
    name,
    wgsl: powerCurveWgsl,
    bindings: { curve: { black, scale, leastBase, exponent: 1 / gamma } },
    perChannel: true,
    cost: 24,
    cpu: () => ({ entry: 'powerCurve', args: [black, scale, leastBase, 1 / gamma] }),
  });
}

/** Multiplies red, green and blue, each by its gain, in linear light. */
export function scaleLight(image: ImageNode, name: string, gains: readonly number[]): ImageNode {
  return pointwiseNode(
    image,
    {
      name,
      wgsl: `${srgbWgsl}\n${scaleLightWgsl}`,
      bindings: { gains },
      perChannel: true,
      cost: 48,
      cpu: (tile) => ({ entry: 'scaleLight', args: [tile.read(Float32Array.from(gains))] }),
    },
    { gray: image.type.gray && gains.every((gain) => gain === gains[0]) },
  );
}
