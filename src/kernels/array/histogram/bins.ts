import { ELEMENT_RANGES, type ElementType } from '../../../kernel-kit/array/array.js';

/** Even parts of `min` to `max`. Each takes in its lower end, and the last one `max` too. */
export interface Bins {
  readonly bins: number;
  readonly min: number;
  readonly max: number;
}

/** Bins in terms of the keys of elements.wgsl, which compare exactly on every device. */
export interface BinTable {
  readonly firstKey: number;
  /** For each bin, the largest key that lies in it or below it. */
  readonly lastKeys: Uint32Array;
  /** How many bins a distance of 2 spans, for a first guess. */
  readonly binsPerHalf: number;
}

export const LARGEST_FLOAT = 3.4028234663852886e38;

const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

function keyOfFloat(value: number): number {
  float[0] = value;
  return (floatBits[0] ^ ((floatBits[0] >> 31) | (1 << 31))) >>> 0;
}

/** The first key whose element is at least `value`. The two zeros count as equal. */
function keyFrom(type: ElementType, value: number): number {
  if (type !== 'f32') return Math.ceil(value) - ELEMENT_RANGES[type][0];
  return keyOfFloat(value || -0) + (Math.fround(value) < value ? 1 : 0);
}

export function binTable(type: ElementType, range: Bins): BinTable {
  const { bins } = range;
  // An element that was written as `max` was rounded, and must still be counted.
  const [min, max] = [range.min, range.max].map((end) => (type === 'f32' ? Math.fround(end) : end));
  const lastKey = type === 'f32' ? keyOfFloat(max || 0) : Math.min(keyFrom(type, max), 2 ** 32 - 1);
  const lastKeys = new Uint32Array(bins).fill(lastKey);
  for (let bin = 1; bin < bins && min < max; bin++) {
    lastKeys[bin - 1] = Math.min(lastKey, keyFrom(type, min + (bin * (max - min)) / bins) - 1);
  }
  return { firstKey: keyFrom(type, min), lastKeys, binsPerHalf: Math.min(LARGEST_FLOAT, (2 * bins) / (max - min)) };
}
