// Björn Ottosson's Oklab, on the host. oklab.wgsl is the same for pixels.
import type { Color } from '../../core/color.js';
import { type Colorimetry, lightOf, SPACES } from '../../core/color-spaces.js';
import { dot, type Matrix, multiply } from '../../core/matrix.js';

const SRGB_TO_CONES = [
  [0.4122214708, 0.5363325363, 0.0514459929],
  [0.2119034982, 0.6806995451, 0.1073969566],
  [0.0883024619, 0.2817188376, 0.6299787005],
];
const ROOTS_TO_LAB = [
  [0.2104542553, 0.793617785, -0.0040720468],
  [1.9779984951, -2.428592205, 0.4505937099],
  [0.0259040371, 0.7827717662, -0.808675766],
];

/** From light of a space's primaries to Oklab's three cone responses. */
export function conesFrom({ primaries }: Colorimetry): Matrix {
  return multiply(SRGB_TO_CONES, primaries);
}

export function oklabOf(color: Color): number[] {
  const roots = SRGB_TO_CONES.map((row) => Math.cbrt(dot(row, lightOf(color, SPACES.srgb))));
  return ROOTS_TO_LAB.map((row) => dot(row, roots));
}
