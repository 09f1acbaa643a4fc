import { integer, invalidParameter, number, parseOptions } from '../../core/parameters.js';
import { ELEMENT_RANGES, type ElementType } from '../../kernel-kit/array/array.js';
import { type Bins, LARGEST_FLOAT } from '../../kernels/array/histogram/bins.js';

export interface ArrayHistogramOptions {
  /** How many even parts the range is cut into; by default 256. */
  bins?: number;
  /** Where the first bin starts; by default 0. */
  min?: number;
  /** Where the last bin ends, and the last value counted. By default 1 for floats; integers get a bin each. */
  max?: number;
}

export function parseBins(type: ElementType, options: unknown): Bins {
  const [bound, least, most] =
    type === 'f32' ? [number, -LARGEST_FLOAT, LARGEST_FLOAT] : [integer, ...ELEMENT_RANGES[type]];
  const schema = {
    bins: integer(1, 65536).default(256),
    min: bound(least, most, 'Where the first bin starts.').default(0),
    // One past the largest integer, so that the whole type can be cut evenly.
    max: bound(least, most + 1, 'Where the last bin ends.').optional(),
  };
  const { bins, min, max = type === 'f32' ? 1 : min + bins - 1 } = parseOptions('histogram', schema, options);
  if (max < min) throw invalidParameter('histogram', 'max', `at least min, which is ${min}`, max);
  return { bins, min, max };
}
