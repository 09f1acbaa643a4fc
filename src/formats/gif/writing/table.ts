import { MOST_COLORS } from '../../color-index.js';
import type { Choices } from './lzw.js';

export interface FrameTable {
  readonly table: Int32Array;
  /** The frame's indices have this many. */
  readonly bits: number;
  readonly transparentIndex?: number;
}

/**
 * Gives a frame as few indices as it needs, and changes its choices to suit. A table of its own holds only the colours
 * that it must paint. The transparent index is the lowest that those leave, if they leave any.
 */
export function fitTable(
  { count, indices, keeping }: Choices,
  palette: Int32Array,
  isGlobal: boolean,
  hasTransparency: boolean,
): FrameTable {
  const isNeeded = new Uint8Array(MOST_COLORS);
  for (let i = 0; i < count; i++) if (keeping[i] < 0) isNeeded[indices[i]] = 1;
  const table = isGlobal ? palette : new Int32Array(MOST_COLORS);
  // A pixel that may be kept needs no index that suits it, since the encoder checks each before it uses it.
  const renumbered = new Uint8Array(MOST_COLORS);
  let ownCount = 0;
  for (let index = 0; index < MOST_COLORS && !isGlobal; index++) {
    if (!isNeeded[index]) continue;
    table[ownCount] = palette[index];
    renumbered[index] = ownCount++;
  }

  const spare = isGlobal ? isNeeded.indexOf(0) : ownCount;
  const transparentIndex = hasTransparency && spare >= 0 && spare < MOST_COLORS ? spare : undefined;
  const highest = isGlobal ? isNeeded.lastIndexOf(1) : ownCount - 1;
  const bits = 32 - Math.clz32(Math.max(1, highest, transparentIndex ?? 0));
  for (let index = 0; index < MOST_COLORS && isGlobal; index++) renumbered[index] = index & ((1 << bits) - 1);
  for (let i = 0; i < count; i++) indices[i] = renumbered[indices[i]];
  return { table, bits, transparentIndex };
}
