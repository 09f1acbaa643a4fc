import { Axis, type Taps } from '../../kernels/resample/axis.js';

/** How far each filter reaches at its natural width, and its weight at a distance within that. */
const SHAPES = {
  bilinear: { support: 1, weightAt: (x: number) => 1 - x },
  bicubic: {
    support: 2,
    weightAt: (x: number) => (x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((2.5 - 0.5 * x) * x - 4) * x + 2),
  },
  lanczos3: { support: 3, weightAt: (x: number) => sinc(x) * sinc(x / 3) },
};

export type SmoothFilter = keyof typeof SHAPES | 'area';

function sinc(x: number): number {
  return x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x);
}

/** The `count` pixels from `first` on, of an axis of `from` pixels that is scaled to `to`. */
export function resizedAxis(filter: SmoothFilter, from: number, to: number, first: number, count: number): Axis {
  return Axis.of(`${filter} ${to} ${first}`, from, count, 'clamp', (i) => {
    if (from === to) return { start: first + i, weights: [1] };
    const [left, right] = [((first + i) * from) / to, ((first + i + 1) * from) / to];
    if (filter === 'area') return normalized(left, right, from, (x) => Math.min(x + 1, right) - Math.max(x, left));
    const { support, weightAt } = SHAPES[filter];
    const centre = (left + right) / 2 - 0.5;
    const stretch = Math.max(1, from / to);
    const reach = support * stretch;
    return normalized(centre - reach + 1, centre + reach, from, (x) => weightAt(Math.abs(x - centre) / stretch));
  });
}

/** Weights for the pixels from `left` to `right`, cut at the edges and scaled to a sum of 1. */
function normalized(left: number, right: number, size: number, weightOf: (x: number) => number): Taps {
  const start = Math.max(0, Math.floor(left));
  const end = Math.min(size, Math.ceil(right));
  const weights: number[] = [];
  for (let x = start; x < end; x++) weights.push(weightOf(x));
  const total = weights.reduce((sum, weight) => sum + weight);
  return { start, weights: weights.map((weight) => weight / total) };
}
