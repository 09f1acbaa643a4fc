import type { ImageType } from '../../graph/types.js';

// The layout of triples.as.ts.
export const TRIPLE_BYTES = 6;
export const TRIPLES_PITCH = 1984;
export const WIDEST_TRIPLES_WINDOW = 65;

/** Whether a CPU filter may work in the whole numbers of triples.as.ts. */
export function isOpaqueBytes({ format, opaque }: ImageType): boolean {
  return format === 'u8' && opaque;
}

/**
 * Weights in units of 1 / `one`, padded with a zero to whole pairs. The running total is rounded, and not each weight,
 * so that their sum stays as it is and a flat picture stays flat.
 */
export function wholeWeights(weights: readonly number[], one: number): Int16Array {
  const whole = new Int16Array(weights.length + (weights.length % 2));
  let total = 0;
  for (const [i, weight] of weights.entries()) {
    whole[i] = Math.round((total + weight) * one) - Math.round(total * one);
    total += weight;
  }
  return whole;
}
