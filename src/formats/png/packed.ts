// PNG's small layouts: a palette or a grey, in as few bits a pixel as hold it.
import { allocateBytes } from '../../core/memory.js';
import type { Size } from '../../core/region.js';
import { channelsOf, type IndexedPicture } from '../color-index.js';
import { COLOR_TYPE, type PngChunk } from './header.js';

export interface PackedLayout {
  readonly bits: number;
  readonly colorType: number;
  /** The palette and its alphas, if it has them. */
  readonly chunks: readonly PngChunk[];
  /** What each index is stored as. */
  readonly samples: Uint8Array;
}

/** A file with a colour profile may not be grey. */
export function packedLayoutOf({ palette }: IndexedPicture, mayBeGray: boolean): PackedLayout {
  const colors = Array.from(palette, channelsOf);
  const bits = [1, 2, 4, 8].find((it) => colors.length <= 2 ** it) as number;
  const step = 255 / (2 ** bits - 1);
  if (mayBeGray && colors.every(([r, g, b, a]) => r === g && r === b && a === 255 && r % step === 0)) {
    return {
      bits,
      colorType: COLOR_TYPE.gray,
      chunks: [],
      samples: Uint8Array.from(colors, ([level]) => level / step),
    };
  }
  // Translucent colours come first, which shortens the list of alphas. An order of brightness lets filters predict.
  const rank = ([r, g, b, a]: number[]): number => 4096 * a + 3 * r + 6 * g + b;
  const sorted = [...colors].sort((one, other) => rank(one) - rank(other));
  const alphas = Uint8Array.from(sorted.map((color) => color[3]).filter((alpha) => alpha < 255));
  const chunks: PngChunk[] = [['PLTE', Uint8Array.from(sorted.flatMap((color) => color.slice(0, 3)))]];
  if (alphas.length > 0) chunks.push(['tRNS', alphas]);
  return { bits, colorType: COLOR_TYPE.palette, chunks, samples: Uint8Array.from(colors, (it) => sorted.indexOf(it)) };
}

/** High bits first, with each row padded to a whole byte. */
export function packRows(
  indices: ArrayLike<number>,
  { width, height }: Size,
  { bits, samples }: PackedLayout,
): Uint8Array {
  const rowBytes = Math.ceil((width * bits) / 8);
  const packed = allocateBytes(rowBytes * height);
  for (let y = 0, from = 0; y < height; y++) {
    for (let bit = 0, row = y * rowBytes; bit < width * bits; bit += bits) {
      packed[row + (bit >>> 3)] |= samples[indices[from++]] << (8 - bits - (bit & 7));
    }
  }
  return packed;
}
