import type { Size } from '../../core/region.js';
import type { Brightness } from './brightness.js';

/** The least slope of brightness at an edge, for each pixel: that of a step of about 3%. */
const LEAST_SLOPE = 0.009;
/** Of an edge between an even area and a darker one. */
export const FULL_WEIGHT = 4;
/** Of one beside a thin dark line, which may be the page's own shadow or may be ink. */
const THIN_WEIGHT = 2;
const UNEVEN_WEIGHT = 1;
/** In pixels: how far inside an edge its margin is looked at, and how far along it. */
const [INSIDE, ALONG] = [3, 7];

/** How much each pixel looks like the edge of a page. One that is no edge has a weight of 0. */
export interface Edges extends Size {
  readonly weights: Uint8Array;
  /** In which brightness rises, in whole degrees. */
  readonly directions: Int16Array;
}

/** `closed` is the same picture with thin dark things, such as text, filled in. */
export function findEdges(plain: Brightness, closed: Brightness): Edges {
  const { width, height, values } = plain;
  const slopeAlong = (at: number, step: number, aside: number): number =>
    (values[at + step] - values[at - step]) / 4 +
    (values[at + step + aside] - values[at - step + aside] + values[at + step - aside] - values[at - step - aside]) / 8;
  const squares = new Float32Array(values.length);
  for (let y = 1; y < height - 1; y++) {
    for (let at = y * width + 1; at < (y + 1) * width - 1; at++) {
      squares[at] = slopeAlong(at, 1, width) ** 2 + slopeAlong(at, width, 1) ** 2;
    }
  }

  const [weights, directions] = [new Uint8Array(values.length), new Int16Array(values.length)];
  for (let at = 0; at < values.length; at++) {
    if (squares[at] < LEAST_SLOPE ** 2) continue;
    const across = slopeAlong(at, 1, width);
    const down = slopeAlong(at, width, 1);
    const step = Math.abs(across) > Math.abs(down) ? 1 : width;
    if (squares[at] <= squares[at - step] || squares[at] < squares[at + step]) continue;
    const slope = Math.sqrt(squares[at]);
    weights[at] = weightOf(plain, closed, at % width, Math.floor(at / width), across / slope, down / slope);
    directions[at] = Math.floor((Math.atan2(down, across) * 180) / Math.PI + 360.5) % 360;
  }
  return { width, height, weights, directions };
}

/** A page has a margin, so the bright side of its edge is even. That of cloth, stone or print seldom is. */
function weightOf(plain: Brightness, closed: Brightness, x: number, y: number, cos: number, sin: number): number {
  const margin = plain.at(x + INSIDE * cos, y + INSIDE * sin);
  const step = margin - plain.at(x - 1.5 * cos, y - 1.5 * sin);
  const furtherX = x + 1.5 * INSIDE * cos;
  const furtherY = y + 1.5 * INSIDE * sin;
  const unevenness = Math.max(
    Math.abs(closed.at(furtherX + ALONG * sin, furtherY - ALONG * cos) - margin),
    Math.abs(closed.at(furtherX - ALONG * sin, furtherY + ALONG * cos) - margin),
    Math.abs(closed.at(x + 2 * INSIDE * cos, y + 2 * INSIDE * sin) - margin),
  );
  if (unevenness > Math.min(0.25, 0.03 + 0.4 * step)) return UNEVEN_WEIGHT;
  return margin - closed.at(x - INSIDE * cos, y - INSIDE * sin) > step / 4 ? FULL_WEIGHT : THIN_WEIGHT;
}
