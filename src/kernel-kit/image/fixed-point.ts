import type { ImageType } from '../../graph/types.js';

/** The widest window that a row of lanes.as.ts has room for. */
export const WIDEST_LANES_WINDOW = 65;

/** Whether a CPU filter may work in the whole numbers of lanes.as.ts. */
export function isOpaqueBytes({ format, opaque }: ImageType): boolean {
  return format === 'u8' && opaque;
}

/** The bytes that a pixel takes in a row of lanes. */
export function laneBytes({ channels }: ImageType): number {
  return channels === 1 ? 2 : 6;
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
