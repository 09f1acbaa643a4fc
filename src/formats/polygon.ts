import { type Point, turn } from '../core/points.js';

/** Ear clipping is cubic at worst. When a face has taken this many tests, the rest of it is cut as a fan. */
const MOST_TESTS = 2e7;

/**
 * Cuts a face, convex or not, into triangles that keep its winding. `face` and the result are vertex numbers, and
 * `positions` has three floats for each vertex.
 */
export function triangulate(face: readonly number[], positions: Float32Array): readonly number[] {
  if (face.length === 3) return face;
  const points = flatten(face, positions);
  const count = face.length;
  const next = face.map((_, i) => (i + 1) % count);
  // Only a corner that points inwards can lie in an ear's way, so a convex face takes linear time.
  const dents = points.filter((point, i) => turn(points[(i + count - 1) % count], point, points[next[i]]) < 0);
  const triangles: number[] = [];
  let tests = 0;
  for (let a = 0, left = count, refused = 0; left >= 3; ) {
    const [b, c] = [next[a], next[next[a]]];
    tests += dents.length + 1;
    // A face that crosses itself may have no ear.
    if (refused >= left || tests > MOST_TESTS || isEar(points[a], points[b], points[c], dents)) {
      triangles.push(face[a], face[b], face[c]);
      next[a] = c;
      left--;
      refused = 0;
    } else {
      a = b;
      refused++;
    }
  }
  return triangles;
}

/** Drops the axis that the face looks along most, so that its corners run anticlockwise in the other two. */
function flatten(face: readonly number[], positions: Float32Array): Point[] {
  const views = [0, 1, 2].map((axis) => {
    const points = face.map((it): Point => [positions[3 * it + axis], positions[3 * it + ((axis + 1) % 3)]]);
    const area = points.reduce((sum, point, i) => sum + turn(points[0], point, points[(i + 1) % face.length]), 0);
    return { points, area };
  });
  const { points, area } = views.reduce((best, view) => (Math.abs(view.area) > Math.abs(best.area) ? view : best));
  return area < 0 ? points.map(([x, y]) => [y, x]) : points;
}

function isEar(a: Point, b: Point, c: Point, dents: readonly Point[]): boolean {
  const isInside = (point: Point): boolean =>
    turn(a, b, point) >= 0 &&
    turn(b, c, point) >= 0 &&
    turn(c, a, point) >= 0 &&
    ![a, b, c].some(([x, y]) => x === point[0] && y === point[1]);
  const area = turn(a, b, c);
  return area === 0 || (area > 0 && !dents.some(isInside));
}
