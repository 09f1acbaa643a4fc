import type { BORDERS } from './abi.js';

/** What a filter sees past the edge. */
export type Border = (typeof BORDERS)[number];

export function modulo(value: number, period: number): number {
  return ((value % period) + period) % period;
}

/** The pixel that stands at `index` on an axis of `size` pixels, or -1 where there is none. */
export function foldIndex(index: number, size: number, border: Border): number {
  if (index >= 0 && index < size) return index;
  if (border === 'transparent') return -1;
  if (border === 'wrap') return modulo(index, size);
  if (border === 'clamp' || size === 1) return index < 0 ? 0 : size - 1;
  const phase = modulo(index, 2 * size - 2);
  return phase < size ? phase : 2 * size - 2 - phase;
}
