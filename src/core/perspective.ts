import { adjugate, diagonal, dot, type Matrix, multiply } from './matrix.js';
import { invalidParameter, matrix, type Parameter } from './parameters.js';
import { distanceBetween, type Point, turn } from './points.js';

/** A triangle this flat, for the length of its sides, is a line to within rounding. */
const FLAT = 1e-10;

export function fourPoints(doc = ''): Parameter<readonly Point[]> {
  const parameter = matrix('four points, each [x, y]', (rows, columns) => rows === 4 && columns === 2, doc);
  return parameter as Parameter<readonly Point[]>;
}

export function checkNotInLine(owner: string, name: string, points: readonly Point[]): void {
  for (let i = 0; i < 4; i++) {
    const [a, b, c] = points.filter((_, j) => j !== i);
    if (Math.abs(turn(a, b, c)) > FLAT * distanceBetween(a, b) * distanceBetween(a, c)) continue;
    throw invalidParameter(owner, name, 'four points of which no three are in a line', points);
  }
}

/** For the corners of something four-sided, which may go round it either way. */
export function checkCorners(owner: string, corners: readonly Point[]): void {
  checkNotInLine(owner, 'corners', corners);
  const turns = corners.map((corner, i) => turn(corner, corners[(i + 1) % 4], corners[(i + 2) % 4]));
  if (turns.some((it) => it * turns[0] < 0))
    throw invalidParameter(owner, 'corners', 'in order round a convex shape', corners);
}

/** The corners of one that starts at the origin, clockwise from there. */
export function rectangleOf(width: number, height: number): Point[] {
  return [0, 1, 2, 3].map((i) => [i % 3 ? width : 0, i > 1 ? height : 0]);
}

/** The longer of the top and the bottom, and the longer of the other two. */
export function sideLengths(corners: readonly Point[]): number[] {
  return [0, 1].map((first) =>
    Math.max(...[first, first + 2].map((i) => distanceBetween(corners[i], corners[(i + 1) % 4]))),
  );
}

/** The 3×3 matrix, up to a factor, that takes each of four points to its partner. */
export function perspectiveBetween(from: readonly Point[], to: readonly Point[]): Matrix {
  return multiply(fromBasis(to), adjugate(fromBasis(from)));
}

/** Takes the three axes and (1, 1, 1) to the four points. */
function fromBasis([a, b, c, d]: readonly Point[]): Matrix {
  const columns = [
    [a[0], b[0], c[0]],
    [a[1], b[1], c[1]],
    [1, 1, 1],
  ];
  return multiply(columns, diagonal(adjugate(columns).map((row) => dot(row, [...d, 1]))));
}
