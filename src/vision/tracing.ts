// Border following on a mask of bits, which gives the contours of Suzuki and Abe's method with no image of labels.
// A crack is the side between two pixels of a row, one foreground and one not. Each lies on exactly one contour, so a
// scan of the cracks finds where new contours start, and the crack before a start tells what encloses it.
import type { Point } from '../core/points.js';
import type { Size } from '../core/region.js';

/** The outer border of a region of pixels that touch by a side or a corner, or the border round a hole in one. */
export interface Contour {
  /** The foreground pixels along it, in order: anticlockwise round a region, and clockwise round a hole. */
  points: Point[];
  hole: boolean;
  /** The index of the contour that encloses it, which comes earlier in the list, or −1. */
  parent: number;
}

/** `packed` is as kernels/vision/mask/bits.ts has it. It gives nothing where there are over `maxPoints` points. */
export function traceContours(packed: Int32Array, size: Size, maxPoints: number): Contour[] | undefined {
  const mask = new PaddedMask(packed, size);
  // A point has at most two cracks.
  if (mask.crackCount > 2 * maxPoints) return undefined;
  const { words, pitch } = mask;
  /** For each crack in reading order, 1 more than the index of its contour, once that has been traced. */
  const owners = new Int32Array(mask.crackCount);
  const contours: Contour[] = [];
  let room = maxPoints;
  for (let y = 0, crack = 0; y < size.height; y++) {
    const [row, firstCrack] = [(y + 1) * pitch + 1, crack];
    for (let at = row; at < row + pitch; at++) {
      for (let cracks = cracksIn(words, at); cracks !== 0; cracks &= cracks - 1, crack++) {
        if (owners[crack] !== 0) continue;
        // Cracks alternate between the starts of runs and their ends. A new contour at an end goes round a hole.
        const hole = (crack & 1) === 1;
        const x = 32 * (at - row) + 31 - Math.clz32(cracks & -cracks);
        const before = crack > firstCrack ? owners[crack - 1] - 1 : -1;
        const parent = before >= 0 && contours[before].hole === hole ? contours[before].parent : before;
        const points = follow(mask, owners, contours.length + 1, hole ? x - 1 : x, y, hole ? -1 : 1, room);
        room -= points.length;
        if (room < 0) return undefined;
        contours.push({ points, hole, parent });
      }
    }
  }
  return contours;
}

/** The mask with background all round it: a row above, one below, and a word between rows. */
class PaddedMask {
  readonly pitch: number;
  readonly words: Int32Array;
  /** How many cracks come before each word's. */
  readonly ranks: Uint32Array;
  readonly crackCount: number;

  constructor(packed: Int32Array, { height }: Size) {
    const across = packed.length / height;
    this.pitch = across + 1;
    this.words = new Int32Array((height + 2) * this.pitch + 1);
    for (let y = 0; y < height; y++)
      this.words.set(packed.subarray(y * across, (y + 1) * across), (y + 1) * this.pitch + 1);
    this.ranks = new Uint32Array(this.words.length);
    this.crackCount = rankCracks(this.words, this.ranks);
  }
}

function rankCracks(words: Int32Array, ranks: Uint32Array): number {
  let count = 0;
  for (let at = 1; at < words.length; at++) {
    ranks[at] = count;
    count += bitCount(cracksIn(words, at));
  }
  return count;
}

/** A bit for each pixel that differs from the one to its left. */
function cracksIn(words: Int32Array, at: number): number {
  return words[at] ^ ((words[at] << 1) | (words[at - 1] >>> 31));
}

function bitCount(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/**
 * Walks along the sides of foreground pixels, with the background on its right, from a crack until it is there again.
 * It starts down a pixel's left side or up its right, and stops early once it has more than `room` points.
 */
function follow(
  { words, ranks, pitch }: PaddedMask,
  owners: Int32Array,
  owner: number,
  startX: number,
  startY: number,
  startDown: number,
  room: number,
): Point[] {
  const points: Point[] = [];
  let x = startX;
  let y = startY;
  let across = 0;
  let down = startDown;
  do {
    if (down !== 0) {
      const column = down > 0 ? x : x + 1;
      const at = (y + 1) * pitch + 1 + (column >> 5);
      owners[ranks[at] + bitCount(cracksIn(words, at) & ~(-1 << column))] = owner;
    }
    const aheadX = x + across;
    const aheadY = y + down;
    const wasAcross = across;
    if (isSet(words, pitch, aheadX - down, aheadY + across)) {
      points.push([x, y]);
      x = aheadX - down;
      y = aheadY + across;
      across = 0 - down;
      down = wasAcross;
    } else if (isSet(words, pitch, aheadX, aheadY)) {
      points.push([x, y]);
      x = aheadX;
      y = aheadY;
    } else {
      across = down;
      down = 0 - wasAcross;
    }
  } while ((x !== startX || y !== startY || down !== startDown) && points.length <= room);
  return points.length > 0 ? points : [[x, y]];
}

function isSet(words: Int32Array, pitch: number, x: number, y: number): boolean {
  return ((words[(y + 1) * pitch + 1 + (x >> 5)] >>> x) & 1) === 1;
}
