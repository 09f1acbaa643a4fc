import type { KilnImage } from '../api/image/image.js';
import { type Abortable, signalParameter } from '../core/async/abort.js';
import { KilnError } from '../core/errors.js';
import { integer, number, parseOptions } from '../core/parameters.js';
import type { Point } from '../core/points.js';
import type { Size } from '../core/region.js';
import { countVotes, LONGEST_HOUGH_SIDE } from '../kernels/vision/lines/hough.js';
import { foregroundOf, packBits } from '../kernels/vision/mask/bits.js';
import type { PreparedRequest } from '../runtime/session.js';
import { preparePeaks } from './peaks.js';
import { requestOn } from './request.js';

export interface FindLinesOptions extends Abortable {
  /** The most to give; by default 100. */
  count?: number;
  /** How many pixels a line must have. By default it needs over half as many as the strongest. */
  minVotes?: number;
  /** How many directions are tried; by default 180, which is every degree. */
  angles?: number;
  /** A line is dropped if it comes nearer to a stronger one than `minDistance` pixels (by default 10)… */
  minDistance?: number;
  /** …and their directions differ by less than `minAngle` degrees (by default 5). */
  minAngle?: number;
}

/** The points with `x cos(angle) + y sin(angle) = distance`. */
export interface StraightLine {
  /** That of its normal, in degrees from 0 up to 180. An upright line has 0, and a level one 90. */
  angle: number;
  /** From the top left pixel, in whole pixels. It may be negative. */
  distance: number;
  /** How many foreground pixels lie within half a pixel of it. */
  votes: number;
  /** Where it enters the image and leaves it. */
  ends: [Point, Point];
}

const OPTIONS = {
  count: integer(1, 1000).default(100),
  minVotes: integer(1, 2 ** 24).optional(),
  angles: integer(1, 3600).default(180),
  minDistance: number(0, 1_000_000).default(10),
  minAngle: number(0, 90).default(5),
  signal: signalParameter,
};

/** Finds the straight lines through the most foreground pixels of a mask, such as `canny` makes, by Hough's transform. */
export function findLines(mask: KilnImage, options?: FindLinesOptions): Promise<StraightLine[]> {
  return requestOn('findLines', 'mask', mask, () => prepareLines(mask, options));
}

function prepareLines(mask: KilnImage, options: unknown): PreparedRequest<StraightLine[]> {
  const { count, minVotes, angles, minDistance, minAngle, signal } = parseOptions('findLines', OPTIONS, options);
  if (Math.max(mask.width, mask.height) > LONGEST_HOUGH_SIDE) {
    const size = `${mask.width}×${mask.height}`;
    throw new KilnError('too-large', `findLines: a side can be at most ${LONGEST_HOUGH_SIDE} pixels, got ${size}`);
  }
  // With one more angle at each end, the first and the last have their neighbours.
  const rows = Array.from({ length: angles + 2 }, (_, row) => ((row - 1) * Math.PI) / angles);
  const { votes, reach } = countVotes(packBits(foregroundOf(mask.node)), rows);
  const limits = minVotes ? { least: minVotes - 1, share: 0 } : { least: 0, share: 0.5 };
  const { targets, highestFirst } = preparePeaks(votes, limits);

  function finish(): StraightLine[] {
    const lines: StraightLine[] = [];
    for (const { x, y, value } of highestFirst()) {
      const [angle, distance] = [((y - 1) * 180) / angles, x - reach];
      const ends = endsOf(rows[y], distance, mask);
      const isRepeat = (other: StraightLine): boolean =>
        90 - Math.abs(90 - Math.abs(other.angle - angle)) < minAngle && gapBetween(other, ends) < minDistance;
      if (!lines.some(isRepeat) && lines.push({ angle, distance, votes: value, ends }) === count) break;
    }
    return lines;
  }
  return { targets, signal, finish };
}

/** The image reaches half a pixel past the centres of its outer pixels, and so holds a part of every line with a vote. */
function endsOf(radians: number, distance: number, { width, height }: Size): [Point, Point] {
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
  const span = (start: number, step: number, side: number): number[] =>
    Math.abs(step) < 1e-9 ? [-Infinity, Infinity] : [(-0.5 - start) / step, (side - 0.5 - start) / step];
  const spans = [span(distance * cos, sin, width), span(distance * sin, -cos, height)];
  const at = (along: number): Point => [distance * cos + along * sin, distance * sin - along * cos];
  return [at(Math.max(...spans.map((it) => Math.min(...it)))), at(Math.min(...spans.map((it) => Math.max(...it))))];
}

/** How near a segment comes to a line. */
function gapBetween({ angle, distance }: StraightLine, ends: readonly Point[]): number {
  const radians = (angle * Math.PI) / 180;
  const [first, second] = ends.map(([x, y]) => x * Math.cos(radians) + y * Math.sin(radians) - distance);
  return first * second <= 0 ? 0 : Math.min(Math.abs(first), Math.abs(second));
}
