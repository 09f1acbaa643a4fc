import { distanceBetween, type Point } from '../../core/points.js';
import type { Brightness } from './brightness.js';
import { crossing, type DirectedLine, pointOn } from './edge-lines.js';

/** How far to either side of a line the edge is looked for, in pixels. */
const REACH = 4;
/** In each round of the fit, points further than this from the last round's line have no weight. */
const SCALES = [4, 3, 2, 2];

/** Corner i is where side i starts. */
export function cornersOf(sides: readonly DirectedLine[]): Point[] {
  return sides.map((side, i) => pointOn(side, crossing(side, sides[(i + 3) % 4])));
}

/** Moves each side onto the edge near it, to within a part of a pixel. */
export function refineSides(brightness: Brightness, sides: readonly DirectedLine[]): DirectedLine[] {
  const corners = cornersOf(sides);
  return sides.map((side, i) =>
    refineSide(brightness, side, corners[i], distanceBetween(corners[i], corners[(i + 1) % 4])),
  );
}

function refineSide(brightness: Brightness, { cos, sin }: DirectedLine, start: Point, length: number): DirectedLine {
  const found: Point[] = [];
  const levels = new Float64Array(2 * REACH + 5);
  for (let along = 4; along < length - 4; along += 2) {
    for (let i = 0; i < levels.length; i++) {
      const inward = i - REACH - 2;
      levels[i] = brightness.at(start[0] + along * sin + inward * cos, start[1] - along * cos + inward * sin);
    }
    // Logarithms would pull a strong edge to its dark side.
    const rise = (i: number): number => Math.exp(levels[i + 1]) - Math.exp(levels[i - 1]);
    let best = 2;
    for (let i = 3; i < levels.length - 2; i++)
      if (levels[i + 1] - levels[i - 1] > levels[best + 1] - levels[best - 1]) best = i;
    if (best < levels.length - 3 && rise(best + 1) > rise(best)) best++;
    const [before, peak, after] = [rise(best - 1), rise(best), rise(best + 1)];
    if (peak <= Math.max(0, before, after)) continue;
    found.push([along, best - REACH - 2 + (0.5 * (before - after)) / (before - 2 * peak + after)]);
  }

  // Least squares, with Tukey's weights against whatever lies across the edge.
  let [offset, slope] = [0, 0];
  for (const scale of SCALES) {
    let [total, sumX, sumY, sumXX, sumXY] = [0, 0, 0, 0, 0];
    for (const [x, y] of found) {
      const weight = Math.max(0, 1 - ((y - offset - slope * x) / scale) ** 2) ** 2;
      total += weight;
      sumX += weight * x;
      sumY += weight * y;
      sumXX += weight * x * x;
      sumXY += weight * x * y;
    }
    if (total < length / 16) break;
    slope = (total * sumXY - sumX * sumY) / (total * sumXX - sumX * sumX);
    offset = (sumY - slope * sumX) / total;
  }
  const norm = Math.hypot(1, slope);
  const normal = { cos: (cos - slope * sin) / norm, sin: (sin + slope * cos) / norm };
  return { ...normal, distance: (start[0] + offset * cos) * normal.cos + (start[1] + offset * sin) * normal.sin };
}
