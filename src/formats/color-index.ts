// Palettes that are exact. A colour is a word of RGBA bytes, as an Int32Array over the pixels reads it.
import { allocateBytes } from '../core/memory.js';
import type { Picture } from '../core/pixels.js';
import type { Size } from '../core/region.js';

export const MOST_COLORS = 256;

export interface IndexedPicture extends Size {
  readonly palette: Int32Array;
  /** A byte for each pixel. */
  readonly indices: Uint8Array;
}

export function channelsOf(color: number): number[] {
  return [color & 255, (color >> 8) & 255, (color >> 16) & 255, color >>> 24];
}

const SLOT_BITS = 11;
const EMPTY = -1;

/** Numbers colours in the order of their coming. */
export class ColorIndex {
  size = 0;
  /** Its first `size` are the palette. */
  readonly table = new Int32Array(MOST_COLORS);
  readonly #limit: number;
  readonly #slots = new Int16Array(2 ** SLOT_BITS).fill(EMPTY);

  constructor(limit = MOST_COLORS) {
    this.#limit = limit;
  }

  get palette(): Int32Array {
    return this.table.subarray(0, this.size);
  }

  /** Gives −1 for a colour that it lacks. */
  find(color: number): number {
    return this.#slots[this.#slotOf(color)];
  }

  /** Gives the colour's number, or −1 where it is new and there is no room. */
  add(color: number): number {
    const slot = this.#slotOf(color);
    if (this.#slots[slot] === EMPTY && this.size < this.#limit) {
      this.table[this.size] = color;
      this.#slots[slot] = this.size++;
    }
    return this.#slots[slot];
  }

  #slotOf(color: number): number {
    let slot = Math.imul(color, 0x9e3779b1) >>> (32 - SLOT_BITS);
    while (this.#slots[slot] !== EMPTY && this.table[this.#slots[slot]] !== color) slot = (slot + 1) % 2 ** SLOT_BITS;
    return slot;
  }
}

const PIXELS_PER_TURN = 2 ** 21;

/** For 8-bit pixels. It gives nothing, and for a photo at once, where they have more than `limit` colours. */
export async function indexExactly(
  picture: Picture,
  limit: number,
  pause: () => Promise<unknown>,
): Promise<IndexedPicture | undefined> {
  const { width, height } = picture;
  const [index, indices] = [new ColorIndex(limit), allocateBytes(width * height)];
  for (let start = 0; start < indices.length; start += PIXELS_PER_TURN) {
    if (start > 0) await pause();
    if (!indexPart(picture, index, indices, start)) return undefined;
  }
  return { width, height, indices, palette: index.palette };
}

function indexPart({ data, channels }: Picture, index: ColorIndex, indices: Uint8Array, start: number): boolean {
  const [green, blue] = channels === 1 ? [0, 0] : [1, 2];
  const end = Math.min(indices.length, start + PIXELS_PER_TURN);
  let [last, number] = [0, EMPTY];
  for (let i = start, at = start * channels; i < end; i++, at += channels) {
    const color =
      data[at] | (data[at + green] << 8) | (data[at + blue] << 16) | ((channels === 4 ? data[at + 3] : 255) << 24);
    if (color !== last || number === EMPTY) {
      last = color;
      number = index.add(color);
      if (number === EMPTY) return false;
    }
    indices[i] = number;
  }
  return true;
}
