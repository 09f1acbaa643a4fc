// Whether an outline goes round paper, and not round a book, a tile or a laptop. Brightness is a logarithm, so a
// difference of 0.03 is one of 3%.
import type { Pixels } from '../../core/pixels.js';
import { distanceBetween, type Point } from '../../core/points.js';
import { areaOf } from '../../core/region.js';
import { area } from '../geometry.js';
import { type Brightness, brightnessOfGray } from './brightness.js';
import type { DirectedLine } from './edge-lines.js';
import { cornersOf } from './refine.js';
import { shapeInSpace } from './shape.js';

/** The photo, made small. */
export interface Thumbnail {
  readonly pixels: Pixels<'u8'>;
  readonly plain: Brightness;
  /** With thin dark things, such as text, filled in. */
  readonly closed: Brightness;
}

/** A share of the photo. */
const LEAST_AREA = 0.04;
/** In radians. It leaves room for a photo that has been cropped, whose middle is not where the camera pointed. */
const MOST_SKEW = 0.15;
const LEAST_CONTRAST = 0.03;
/** The share of a page that text must cover to vouch for it. */
const LEAST_INK = 0.13;

/**
 * What is asked of a printed page, and of one with little or nothing on it, which has to show more:
 * - `fit`: its outline's score, for each pixel of its length
 * - `saturation`: the most for its margin, which lamplight tints
 * - `white`: the least for the brighter part of its margin, and `dimness`, how far under the photo's brightest
 * - `sharpness`: how well it fills its corners
 */
const PRINTED = { fit: 0.3, saturation: 0.4, white: brightnessOfGray(50), dimness: 0.7, sharpness: -Infinity };
const BLANK = { fit: 0.64, saturation: 0.34, white: brightnessOfGray(100), dimness: 0.25, sharpness: 0.72 };

/** In pixels, how far inside a side its margin is looked at. */
const MARGIN = 3.5;
const SIDE_SAMPLES = 40;
const INK_GRID = 24;

function quantile(values: ArrayLike<number>, share: number): number {
  return Float32Array.from(values).sort()[Math.floor(share * (values.length - 1))];
}

export function isPaper({ pixels, plain, closed }: Thumbnail, sides: readonly DirectedLine[], score: number): boolean {
  const corners = cornersOf(sides);
  if (!corners.flat().every(Number.isFinite) || area(corners) < LEAST_AREA * areaOf(pixels)) return false;
  if (shapeInSpace(pixels, corners).skew > MOST_SKEW) return false;
  const lengths = corners.map((corner, i) => distanceBetween(corner, corners[(i + 1) % 4]));
  const place = (side: number, along: number, inward: number): Point => {
    const [{ cos, sin }, [x, y]] = [sides[side], corners[side]];
    return [x + along * sin + inward * cos, y - along * cos + inward * sin];
  };
  /** Places at that distance inside each side in turn. */
  const ring = (inward: number): Point[] =>
    lengths.flatMap((length, side) =>
      Array.from({ length: SIDE_SAMPLES }, (_, i) => place(side, 5 + ((length - 10) * i) / (SIDE_SAMPLES - 1), inward)),
    );
  const levelsAt = (inward: number): number[] => ring(inward).map(([x, y]) => plain.at(x, y));

  // It is lighter than what is next to it nearly all round, and on three sides also than what lies past a thin line.
  const [margin, next, past, further] = [MARGIN, -3, -8, -11].map(levelsAt);
  const steps = margin.map((level, i) => level - next[i]);
  const farSteps = margin.map((level, i) => level - (past[i] + further[i]) / 2);
  const contrasts = sides.map((_, i) => quantile(farSteps.slice(i * SIDE_SAMPLES, (i + 1) * SIDE_SAMPLES), 0.5));
  if (quantile(steps, 0.2) <= LEAST_CONTRAST || quantile(contrasts, 1 / 3) <= LEAST_CONTRAST) return false;

  // A rounded corner leaves the desk showing at its tip. One corner may be covered.
  const fillings = corners.map(([x, y], side) => {
    const before = (side + 3) % 4;
    const [one, other] = [sides[side], sides[before]];
    const scale = 1 + one.cos * other.cos + one.sin * other.sin;
    const atTip = (inward: number): Point => [
      x + (inward * (one.cos + other.cos)) / scale,
      y + (inward * (one.sin + other.sin)) / scale,
    ];
    const places = [atTip(1.5), atTip(-3), place(side, 14, 1.5), place(before, lengths[before] - 14, 1.5)];
    const [tip, desk, ...edges] = places.map((it) => Math.exp(plain.at(...it)));
    return (tip - desk) / ((edges[0] + edges[1]) / 2 - desk);
  });

  const white = quantile(margin, 0.9);
  const brightest = quantile(
    Array.from({ length: 4000 }, (_, i) => plain.values[(i * 7919) % plain.values.length]),
    0.99,
  );
  const needed = inkShare(plain, closed, corners, white) > LEAST_INK ? PRINTED : BLANK;
  return (
    score > needed.fit * lengths.reduce((sum, length) => sum + length) &&
    quantile(
      ring(MARGIN).map((it) => saturationAt(pixels, it)),
      0.5,
    ) < needed.saturation &&
    white > Math.max(needed.white, brightest - needed.dimness) &&
    quantile(fillings, 2 / 3) > needed.sharpness
  );
}

/** How much of the inside is thin dark marks on a light ground. */
function inkShare(plain: Brightness, closed: Brightness, corners: readonly Point[], white: number): number {
  let count = 0;
  for (let i = 0; i < INK_GRID ** 2; i++) {
    const [u, v] = [i % INK_GRID, Math.floor(i / INK_GRID)].map((cell) => (cell + 0.5) / INK_GRID);
    const shares = [(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v];
    const [x, y] = [0, 1].map((axis) => corners.reduce((sum, corner, j) => sum + shares[j] * corner[axis], 0));
    const ground = closed.at(x, y);
    if (ground > white - 0.5 && ground - plain.at(x, y) > 0.08) count++;
  }
  return count / INK_GRID ** 2;
}

function saturationAt({ width, height, data }: Pixels<'u8'>, [x, y]: Point): number {
  const inside = (place: number, size: number): number => Math.max(0, Math.min(size - 1, Math.round(place)));
  const at = 4 * (inside(y, height) * width + inside(x, width));
  const color = data.subarray(at, at + 3);
  return 1 - Math.min(...color) / Math.max(1, ...color);
}
