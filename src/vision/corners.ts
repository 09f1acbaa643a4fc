import type { KilnImage } from '../api/image/image.js';
import { type Abortable, signalParameter } from '../core/async/abort.js';
import { integer, number, parseOptions } from '../core/parameters.js';
import type { Point } from '../core/points.js';
import { cornerStrengths } from '../kernels/vision/corners/corners.js';
import { type Peak, preparePeaks } from './peaks.js';
import { requestOn } from './request.js';

export interface FindCornersOptions extends Abortable {
  /** The most to give; by default 1,000. */
  count?: number;
  /** A corner must be stronger than this share of the strongest; by default 0.01. */
  quality?: number;
  /** One that is nearer than this to a stronger one is dropped; by default 10 pixels. */
  minDistance?: number;
}

const OPTIONS = {
  count: integer(1, 1_000_000).default(1000),
  quality: number(0, 1).default(0.01),
  minDistance: number(0, 1_000_000).default(10),
  signal: signalParameter,
};

/** Finds the pixels round which luma changes in every direction (Shi and Tomasi), the strongest first. */
export function findCorners(image: KilnImage, options?: FindCornersOptions): Promise<Point[]> {
  return requestOn('findCorners', 'image', image, () => {
    const { count, quality, minDistance, signal } = parseOptions('findCorners', OPTIONS, options);
    const { targets, highestFirst } = preparePeaks(cornerStrengths(image.node), { least: 0, share: quality });
    return { targets, signal, finish: () => spreadOut(highestFirst(), count, minDistance, image.width) };
  });
}

/** Corners are kept in the cells of a grid, so that only nine cells can hold one that is too near. */
function spreadOut(peaks: Iterable<Peak>, count: number, minDistance: number, width: number): Point[] {
  const side = Math.max(1, minDistance);
  const pitch = Math.ceil(width / side) + 2;
  const nearby = [-pitch, 0, pitch].flatMap((row) => [row - 1, row, row + 1]);
  const cells = new Map<number, Point[]>();
  const corners: Point[] = [];
  for (const { x, y } of peaks) {
    const cell = Math.floor(y / side) * pitch + Math.floor(x / side);
    const isNear = (other: Point): boolean => (other[0] - x) ** 2 + (other[1] - y) ** 2 < minDistance ** 2;
    if (nearby.some((offset) => cells.get(cell + offset)?.some(isNear))) continue;
    cells.set(cell, [...(cells.get(cell) ?? []), [x, y]]);
    if (corners.push([x, y]) === count) break;
  }
  return corners;
}
