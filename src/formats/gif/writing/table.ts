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
  const { table, renumbered, highest, spare } = (isGlobal ? keepIndices : packIndices)(palette, isNeeded);
  const transparentIndex = hasTransparency && spare >= 0 && spare < MOST_COLORS ? spare : undefined;
  const bits = 32 - Math.clz32(Math.max(1, highest, transparentIndex ?? 0));
  // A pixel that may be kept needs no index that suits it, since the encoder checks each before it uses it.
  const mask = (1 << bits) - 1;
  for (let i = 0; i < count; i++) indices[i] = renumbered[indices[i]] & mask;
  return { table, bits, transparentIndex };
}

interface Numbering {
  readonly table: Int32Array;
  /** For each of the palette's indices, the table's. */
  readonly renumbered: Uint8Array;
  /** Of the table's indices, the highest that is needed and the lowest that is not. */
  readonly highest: number;
  readonly spare: number;
}

const UNCHANGED = Uint8Array.from({ length: MOST_COLORS }, (_, index) => index);

function keepIndices(table: Int32Array, isNeeded: Uint8Array): Numbering {
  return { table, renumbered: UNCHANGED, highest: isNeeded.lastIndexOf(1), spare: isNeeded.indexOf(0) };
}

function packIndices(palette: Int32Array, isNeeded: Uint8Array): Numbering {
  const [table, renumbered] = [new Int32Array(MOST_COLORS), new Uint8Array(MOST_COLORS)];
  let count = 0;
  for (let index = 0; index < MOST_COLORS; index++) {
    if (!isNeeded[index]) continue;
    table[count] = palette[index];
    renumbered[index] = count++;
  }
  return { table, renumbered, highest: count - 1, spare: count };
}
