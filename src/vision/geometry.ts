// Plain geometry on the host, for the points that the other functions find. A polygon's last point joins its first.
import { polygonArea, polygonHull, polygonLength } from 'd3-polygon';
import { invalidParameter, number, parseParameter } from '../core/parameters.js';
import { checkNotInLine, fourPoints, perspectiveBetween } from '../core/perspective.js';
import { distanceBetween, type Point } from '../core/points.js';

export interface RotatedRectangle {
  readonly center: Point;
  /** The side that lies at `angle`. */
  readonly width: number;
  readonly height: number;
  /** Clockwise, in degrees: over −45, and up to 45. */
  readonly angle: number;
  /** Top left, top right, bottom right and bottom left, as `rectify` takes them. */
  readonly corners: Point[];
}

type Polygon = [number, number][];

function checked(owner: string, points: unknown): Polygon {
  if (!Array.isArray(points)) throw invalidParameter(owner, 'points', 'a list of [x, y]', points);
  const isPoint = (it: unknown): boolean =>
    Array.isArray(it) && it.length === 2 && Number.isFinite(it[0]) && Number.isFinite(it[1]);
  const bad = points.findIndex((it) => !isPoint(it));
  if (bad >= 0) throw invalidParameter(owner, `points[${bad}]`, 'two finite numbers', points[bad]);
  return points;
}

/** What a polygon encloses, whichever way it runs. */
export function area(points: readonly Point[]): number {
  return Math.abs(polygonArea(checked('area', points)));
}

export function perimeter(points: readonly Point[]): number {
  const polygon = checked('perimeter', points);
  return polygon.length ? polygonLength(polygon) : 0;
}

/** The corners of the smallest convex polygon round the points, clockwise in an image. */
export function convexHull(points: readonly Point[]): Point[] {
  const polygon = checked('convexHull', points);
  const hull = polygonHull(polygon)?.reverse() ?? [...polygon];
  return hull.length === 2 && distanceBetween(hull[0], hull[1]) === 0 ? [hull[0]] : hull;
}

/** Some of a polygon's points, in order, whose outline passes within `tolerance` of the rest (Douglas and Peucker). */
export function simplify(points: readonly Point[], tolerance: number): Point[] {
  const polygon = checked('simplify', points);
  parseParameter('simplify', 'tolerance', number(0, Number.POSITIVE_INFINITY), tolerance);
  const count = polygon.length;
  if (count < 3) return [...polygon];

  /** Of the points after `start` and before `end`, the furthest from the segment that joins those two. */
  const furthest = (start: number, end: number): { index: number; distance: number } => {
    const found = { index: start, distance: -1 };
    for (let i = start + 1; i < end; i++) {
      const distance = distanceToSegment(polygon[i % count], polygon[start % count], polygon[end % count]);
      if (distance > found.distance) [found.index, found.distance] = [i, distance];
    }
    return found;
  };

  // The first point may lie in the middle of a side, but the furthest from it is a corner.
  const first = furthest(0, count).index;
  const kept = new Set([first]);
  for (const spans = [[first, first + count]]; spans.length; ) {
    const [start, end] = spans.pop() as number[];
    const { index, distance } = furthest(start, end);
    if (distance <= tolerance) continue;
    kept.add(index % count);
    spans.push([start, index], [index, end]);
  }
  return polygon.filter((_, i) => kept.has(i));
}

function distanceToSegment(point: Point, start: Point, end: Point): number {
  const [x, y, dx, dy] = [point[0] - start[0], point[1] - start[1], end[0] - start[0], end[1] - start[1]];
  const along = Math.max(0, Math.min(1, (x * dx + y * dy) / (dx * dx + dy * dy) || 0));
  return Math.sqrt((x - along * dx) ** 2 + (y - along * dy) ** 2);
}

/** The rectangle of least area that holds the points, at any angle. */
export function smallestRectangle(points: readonly Point[]): RotatedRectangle {
  const hull = convexHull(checked('smallestRectangle', points));
  if (!hull.length) throw invalidParameter('smallestRectangle', 'points', 'one point or more', points);
  const at = (i: number): Point => hull[i % hull.length];
  let best = { size: Number.POSITIVE_INFINITY, angle: 0 };
  // Rotating calipers. One side lies along an edge of the hull, and the points that the others touch only move on.
  const touched = [0, 0, 0];
  for (let i = 0; i < hull.length; i++) {
    const angle = Math.atan2(at(i + 1)[1] - at(i)[1], at(i + 1)[0] - at(i)[0]);
    const [ahead, across, behind] = touched.map((_, side) => {
      const reach = (j: number): number => project(at(j), angle + (side * Math.PI) / 2);
      touched[side] = Math.max(touched[side], side ? touched[side - 1] : i);
      while (reach(touched[side] + 1) > reach(touched[side])) touched[side]++;
      return reach(touched[side]) - reach(i);
    });
    if ((ahead + behind) * across < best.size) best = { size: (ahead + behind) * across, angle };
  }
  const degrees = (best.angle * 180) / Math.PI;
  return rectangleRound(hull, degrees - 90 * Math.ceil(degrees / 90 - 0.5));
}

function project([x, y]: Point, radians: number): number {
  return x * Math.cos(radians) + y * Math.sin(radians);
}

function rectangleRound(points: readonly Point[], angle: number): RotatedRectangle {
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  const range = (values: number[]): number[] => [Math.min, Math.max].map((it) => values.reduce((a, b) => it(a, b)));
  const [left, right] = range(points.map(([x, y]) => x * cos + y * sin));
  const [top, bottom] = range(points.map(([x, y]) => y * cos - x * sin));
  const place = (u: number, v: number): Point => [u * cos - v * sin, u * sin + v * cos];
  return {
    center: place((left + right) / 2, (top + bottom) / 2),
    width: right - left,
    height: bottom - top,
    angle,
    corners: [place(left, top), place(right, top), place(right, bottom), place(left, bottom)],
  };
}

/** The matrix for `warp` that takes each of four points to its partner. */
export function perspectiveMatrix(from: readonly Point[], to: readonly Point[]): number[][] {
  for (const [name, points] of Object.entries({ from, to }))
    checkNotInLine('perspectiveMatrix', name, parseParameter('perspectiveMatrix', name, fourPoints(), points));
  const matrix = perspectiveBetween(from, to);
  // The last entry is made 1, as is usual, unless the origin goes to the horizon and so has it near 0.
  const [across, down, constant] = matrix[2];
  const slope = Math.hypot(across, down);
  const scale = Math.abs(constant) > 1e-3 * slope ? constant : slope;
  return matrix.map((row) => row.map((entry) => entry / scale));
}
