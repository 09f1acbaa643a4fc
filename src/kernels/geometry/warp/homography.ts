import { adjugate, type Matrix, multiply } from '../../../core/matrix.js';
import type { Region, Size } from '../../../core/region.js';

/** Three rows of three. They give X, Y and W for a pixel (x, y, 1) of the result, whose source is at (X / W, Y / W). */
export type Homography = Matrix;

/** Kernels hold a source position to this distance from the origin, so that it fits their integers. */
export const FURTHEST = 2 ** 24;
/** What is left of a determinant whose terms cancel this closely is rounding. */
const SINGULAR = 1e-12;
/** W is at most 1, and in this many steps a remainder of up to 32 pixels fits a 32-bit integer. */
const STEPS = 2 ** 26;

/** Inverts a 3×3 matrix, and scales it so that W is at most 1 over a result of `size`. Undefined if it is singular. */
export function backwards(matrix: Matrix, size: Size): Homography | undefined {
  const inverse = adjugate(matrix);
  const [[determinant]] = multiply(matrix, inverse);
  const [top, middle, bottom] = matrix.map((row) => [...row, ...row].map(Math.abs));
  const terms = [0, 1, 2].map((i) => top[i] * (middle[i + 1] * bottom[i + 2] + middle[i + 2] * bottom[i + 1]));
  if (Math.abs(determinant) <= SINGULAR * (terms[0] + terms[1] + terms[2])) return undefined;

  const [across, down, constant] = inverse[2].map(Math.abs);
  const largest = across * size.width + down * size.height + constant;
  const scaled = inverse.map((row) => row.map((entry) => entry / largest));
  return scaled.flat().every((entry) => Math.abs(entry) < 1 / SINGULAR) ? scaled : undefined;
}

/** The least and greatest source x, then y, of a region's pixels. A region that holds the horizon has no bounds. */
export function boundsOf([xs, ys, ws]: Homography, { x, y, width, height }: Region): [number, number][] {
  const corners = [x, x + width - 1].flatMap((cornerX) => [y, y + height - 1].map((cornerY) => [cornerX, cornerY]));
  const atCorners = ([a, b, c]: readonly number[]): number[] => corners.map(([x, y]) => a * x + b * y + c);
  const depths = atCorners(ws);
  const isBounded = depths.every((depth) => depth * depths[0] > 0);
  return [xs, ys].map((row) => {
    if (!isBounded) return [-FURTHEST, FURTHEST];
    const places = atCorners(row).map((value, i) => Math.max(-FURTHEST, Math.min(FURTHEST, value / depths[i])));
    return [Math.min(...places), Math.max(...places)];
  });
}

/** The `Mapping` of position.wgsl. */
export function mappingUniform(homography: Homography): Record<string, number[]> {
  const steps = homography.flatMap((row) => [...row, 0]).map((entry) => entry * STEPS);
  return {
    rough: steps,
    whole: steps.map((entry) => Math.round(entry) | 0),
    rest: steps.map((entry) => entry - Math.round(entry)),
  };
}
