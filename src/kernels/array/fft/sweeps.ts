// How a transform is cut up, on both backends. A sweep goes through memory once: it takes the points in lines that are
// short enough to transform in fast memory, a butterfly of some radix at a time. Sweeps follow one another as the
// stages within a line do, in Stockham's order, so that the result needs no reordering.
import type { Input } from '../../../graph/nodes.js';

export const COMPLEX_BYTES = 8;

/** Complex numbers that lie as `[slabs][length][stride]`, to be transformed along the middle index. */
export interface FftAxis {
  readonly slabs: number;
  readonly length: number;
  readonly stride: number;
}

/** A complex number for each of an axis's first `length` points. Only those points are stored; the others are 0. */
export interface FftWeights {
  readonly weights: Input;
  readonly length: number;
}

/** The length has no prime factor above 7. */
export interface AxisTransform extends FftAxis {
  /** It is the forward transform with its source and result conjugated, so the weights count as their conjugates. */
  readonly inverse: boolean;
  readonly scale: number;
  /** The source is multiplied by the conjugates of these. */
  readonly before?: FftWeights;
  /** The result is multiplied by these. */
  readonly after?: FftWeights;
}

/**
 * Line `i` of a slab takes its points from `i`, `i + sourceStride` and so on. Point `p` is turned by
 * `p × (i % resultStride / axis.stride)` steps of a circle that has `span × length`. The line's transform is stored
 * `resultStride` apart, woven together with the others of its group of `resultStride` lines.
 */
export interface Sweep {
  readonly length: number;
  /** The length of the transforms that the earlier sweeps have made. */
  readonly span: number;
  /** It is also the number of lines in a slab. */
  readonly sourceStride: number;
  readonly resultStride: number;
  /** What the real and imaginary parts are multiplied by, on their way in and out. */
  readonly sourceScale: readonly [number, number];
  readonly resultScale: readonly [number, number];
}

const PRIMES = [7, 5, 3, 2];

/** In multiply-adds for each float. */
export function transformCost(length: number): number {
  return 16 + 4 * Math.log2(length);
}

/** Factors of `length`, with each of the `radices` in turn taken as often as it goes. Undefined if any is left over. */
export function radicesOf(length: number, radices: readonly number[] = PRIMES): number[] | undefined {
  const found = [];
  let rest = length;
  for (const radix of radices) for (; rest % radix === 0; rest /= radix) found.push(radix);
  return rest === 1 ? found : undefined;
}

/** The fewest sweeps whose lines have at most `longest` points, which must be 7 or more. */
export function sweepsOf({ length: whole, stride, inverse, scale }: AxisTransform, longest: number): Sweep[] {
  const lengths = evenFactors(whole, longest);
  const sign = inverse ? -1 : 1;
  let made = 1;
  return lengths.map((length) => {
    const span = made;
    made *= length;
    return {
      length,
      span,
      sourceStride: (whole / length) * stride,
      resultStride: span * stride,
      sourceScale: [1, span === 1 ? sign : 1],
      resultScale: made === whole ? [scale, sign * scale] : [1, 1],
    };
  });
}

/** Each prime factor, from the largest, goes to the smallest product so far. */
function evenFactors(length: number, most: number, count = 1): number[] {
  const factors: number[] = Array(count).fill(1);
  for (const prime of radicesOf(length) as number[]) factors[factors.indexOf(Math.min(...factors))] *= prime;
  return Math.max(...factors) <= most ? factors : evenFactors(length, most, count + 1);
}

/** Where each of `count` sweeps writes: the last to `result`, and the others to two buffers in turn. */
export function sweepTargets<Buffer extends { byteLength: number }>(
  count: number,
  { slabs, length, stride }: FftAxis,
  result: Buffer,
  allocate: (byteLength: number) => Buffer,
): Buffer[] {
  const byteLength = COMPLEX_BYTES * slabs * length * stride;
  const targets = [result];
  while (targets.length < count) {
    // A result that is cut short has no room for an earlier sweep's.
    targets.unshift(targets[1]?.byteLength === byteLength ? targets[1] : allocate(byteLength));
  }
  return targets;
}
