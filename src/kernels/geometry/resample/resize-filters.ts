import { Axis, type Taps } from './axis.js';

/** How far each filter reaches at its natural width, and its weight at a distance within that. */
const SHAPES = {
  bilinear: { support: 1, weightAt: (x: number) => 1 - x },
  bicubic: {
    support: 2,
    weightAt: (x: number) => (x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((2.5 - 0.5 * x) * x - 4) * x + 2),
  },
  lanczos3: { support: 3, weightAt: lanczos3 },
};

export interface SmoothFilter {
  readonly shape: keyof typeof SHAPES | 'area';
  /** Whether it widens when shrinking, so that every source pixel counts. `area` always does. */
  readonly antialias: boolean;
}

/** sinc(x) × sinc(x / 3), with one sine: sin 3a = 3 sin a − 4 sin³ a. */
function lanczos3(x: number): number {
  const angle = (Math.PI / 3) * x;
  const squared = Math.sin(angle) ** 2;
  return x === 0 ? 1 : (squared * (3 - 4 * squared)) / (3 * angle * angle);
}

/**
 * Thousands of equal terms would all round the same way in a float sum, and a flat 16-bit picture would drift. So the
 * weights of a wide area vary by about as much as that rounding, in a pattern that does not repeat.
 */
function dither(x: number, width: number): number {
  return width < 256 ? 1 : 1 + Math.min(width, 2 ** 14) * 2 ** -22 * (((x * Math.SQRT2) % 1) - 0.5);
}

/** The `count` pixels from `first` on, of an axis of `from` pixels that is scaled to `to`. */
export function resizedAxis(
  { shape, antialias }: SmoothFilter,
  from: number,
  to: number,
  first: number,
  count: number,
): Axis {
  return Axis.of(`${shape} ${antialias} ${to} ${first}`, from, count, 'clamp', (i) => {
    if (from === to) return { start: first + i, weights: [1] };
    const [left, right] = [((first + i) * from) / to, ((first + i + 1) * from) / to];
    if (shape === 'area') {
      const overlapOf = (x: number): number => Math.min(x + 1, right) - Math.max(x, left);
      return normalized(left, right, from, (x) => overlapOf(x) * dither(x, right - left));
    }
    const { support, weightAt } = SHAPES[shape];
    const centre = (left + right) / 2 - 0.5;
    const stretch = antialias ? Math.max(1, from / to) : 1;
    const reach = support * stretch;
    return normalized(centre - reach + 1, centre + reach, from, (x) => weightAt(Math.abs(x - centre) / stretch));
  });
}

/** Weights for the pixels from `left` to `right`, cut at the edges and scaled to a sum of 1. */
function normalized(left: number, right: number, size: number, weightOf: (x: number) => number): Taps {
  const start = Math.max(0, Math.floor(left));
  const end = Math.min(size, Math.ceil(right));
  const weights: number[] = [];
  let total = 0;
  for (let x = start; x < end; x++) {
    const weight = weightOf(x);
    weights.push(weight);
    total += weight;
  }
  for (let i = 0; i < weights.length; i++) weights[i] /= total;
  return { start, weights };
}
