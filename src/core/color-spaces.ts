// What an image's values mean. A curve turns them into light, in which 1 is the white of a standard display, and a
// matrix turns that into light of sRGB's primaries. All spaces have the same white.
import type { CURVES } from './abi.js';
import type { Color } from './color.js';
import { diagonal, dot, invert, type Matrix, multiply } from './matrix.js';

export interface Colorimetry {
  readonly curve: (typeof CURVES)[number];
  /** The exponent of a `power` curve. */
  readonly gamma?: number;
  readonly primaries: Matrix;
}

const SRGB = diagonal([1, 1, 1]);
const P3 = [
  [1.2249402, -0.2249402, 0],
  [-0.042057, 1.042057, 0],
  [-0.0196376, -0.078636, 1.0982736],
];
const REC2020 = [
  [1.660491, -0.5876411, -0.0728499],
  [-0.1245505, 1.1328999, -0.0083494],
  [-0.0181508, -0.1005789, 1.1187297],
];

/** By CSS's names. */
export const SPACES = {
  srgb: { curve: 'srgb', primaries: SRGB },
  'srgb-linear': { curve: 'power', gamma: 1, primaries: SRGB },
  'display-p3': { curve: 'srgb', primaries: P3 },
  rec2020: { curve: 'power', gamma: 2.4, primaries: REC2020 },
  'rec2100-pq': { curve: 'pq', primaries: REC2020 },
  'rec2100-hlg': { curve: 'hlg', primaries: REC2020 },
} as const satisfies Record<string, Colorimetry>;

export type ColorSpace = keyof typeof SPACES;
export const COLOR_SPACES = Object.keys(SPACES) as ColorSpace[];

export function isHdr({ curve }: Colorimetry): boolean {
  return curve === 'pq' || curve === 'hlg';
}

/** From light of one set of primaries to light of another. */
export function primariesChange(from: Colorimetry, to: Colorimetry): Matrix {
  return from.primaries === to.primaries ? SRGB : multiply(invert(to.primaries), from.primaries);
}

export function luminanceOf(light: readonly number[], { primaries }: Colorimetry): number {
  return dot(
    [0.2126, 0.7152, 0.0722],
    primaries.map((row) => dot(row, light)),
  );
}

/** A CSS colour's light, on a space's primaries. */
export function lightOf(color: Color, space: Colorimetry): number[] {
  const light = color.slice(0, 3).map((it) => (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4));
  // Rounding must not tint a grey.
  return new Set(light).size === 1 ? light : primariesChange(SPACES.srgb, space).map((row) => dot(row, light));
}

/** A CSS colour's values in a space. curves.wgsl explains the formulas. */
export function colorIn(color: Color, space: Colorimetry): Color {
  if (space === SPACES.srgb) return color;
  const light = lightOf(color, space);
  const toScene = 0.203 * (0.203 * luminanceOf(light, space) || 1) ** (-1 / 6);
  const encode = (it: number): number => {
    if (space.curve === 'srgb') return it <= 0.0031308 ? 12.92 * it : 1.055 * it ** (1 / 2.4) - 0.055;
    if (space.gamma) return it ** (1 / space.gamma);
    const [root, scene] = [(0.0203 * it) ** (2610 / 16384), 12 * toScene * it];
    if (space.curve === 'pq') return ((107 + 2413 * root) / (128 + 2392 * root)) ** (2523 / 32);
    return scene <= 1 ? scene ** 0.5 / 2 : 0.17883277 * Math.log(scene - 0.28466892) + 0.55991073;
  };
  return [...light.map(encode), color[3]] as unknown as Color;
}
