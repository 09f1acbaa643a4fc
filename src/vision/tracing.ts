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
export function traceContours(
  packed: Int32Array,
  { height }: Size,
  { maxPoints, turnsOnly }: { maxPoints: number; turnsOnly: boolean },
): Contour[] | undefined {
  // With background all round it (a row above, one below, and a word between rows), the mask needs no bounds checks.
  const pitch = packed.length / height + 1;
  const words = new Int32Array((height + 2) * pitch + 1);
  for (let y = 0; y < height; y++)
    words.set(packed.subarray(y * (pitch - 1), (y + 1) * (pitch - 1)), (y + 1) * pitch + 1);
  const ranks = rankCracks(words);
  const crackCount = ranks[ranks.length - 1];
  // A point has at most two cracks.
  if (crackCount > 2 * maxPoints) return undefined;

  const owners = new Int32Array(crackCount);
  const path: number[] = [];
  const contours: Contour[] = [];
  const tracing = { words, pitch, ranks, owners, path };
  let room = maxPoints;
  for (let y = 0; y < height; y++) {
    const row = (y + 1) * pitch + 1;
    for (let crack = ranks[row], at = row; crack < ranks[row + pitch]; crack++) {
      if (owners[crack] !== 0) continue;
      while (ranks[at + 1] <= crack) at++;
      let cracks = cracksIn(words, at);
      for (let earlier = ranks[at]; earlier < crack; earlier++) cracks &= cracks - 1;
      const x = 32 * (at - row) + 31 - Math.clz32(cracks & -cracks);
      // Cracks alternate between the starts of runs and their ends. A new contour at an end goes round a hole.
      const hole = (crack & 1) === 1;
      const before = crack > ranks[row] ? owners[crack - 1] - 1 : -1;
      const parent = before >= 0 && contours[before].hole === hole ? contours[before].parent : before;
      const count = follow(tracing, contours.length + 1, hole ? x - 1 : x, y, hole ? -1 : 1, room);
      room -= count;
      if (room < 0) return undefined;
      contours.push({ points: pointsOf(path, turnsOnly ? keepTurns(path, count) : count), hole, parent });
    }
  }
  return contours;
}

interface Tracing {
  readonly words: Int32Array;
  readonly pitch: number;
  /** How many cracks come before each word's. */
  readonly ranks: Uint32Array;
  /** For each crack in reading order, 1 more than the index of its contour, once that has been traced. */
  readonly owners: Int32Array;
  /** The coordinates of the last contour's points. A list of the right length is then made at once, with no garbage. */
  readonly path: number[];
}

function rankCracks(words: Int32Array): Uint32Array {
  const ranks = new Uint32Array(words.length);
  for (let at = 1, count = 0; at < words.length; at++) {
    ranks[at] = count;
    const cracks = cracksIn(words, at);
    if (cracks !== 0) count += bitCount(cracks);
  }
  return ranks;
}

/** Drops the points at which the path goes straight on, and gives the number that are left. */
function keepTurns(path: number[], count: number): number {
  if (count < 3) return count;
  let across = path[0] - path[2 * count - 2];
  let down = path[1] - path[2 * count - 1];
  // The path ends where it began, and its first point may soon be written over.
  path[2 * count] = path[0];
  path[2 * count + 1] = path[1];
  let kept = 0;
  for (let at = 0; at < 2 * count; at += 2) {
    const x = path[at];
    const y = path[at + 1];
    if (path[at + 2] - x === across && path[at + 3] - y === down) continue;
    across = path[at + 2] - x;
    down = path[at + 3] - y;
    path[2 * kept] = x;
    path[2 * kept++ + 1] = y;
  }
  return kept;
}

function pointsOf(path: readonly number[], count: number): Point[] {
  const points = new Array<Point>(count);
  for (let i = 0; i < count; i++) points[i] = [path[2 * i], path[2 * i + 1]];
  return points;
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
 * It starts down a pixel's left side or up its right, and gives the number of points, or some number over `room`.
 */
function follow(
  tracing: Tracing,
  owner: number,
  startX: number,
  startY: number,
  startDown: number,
  room: number,
): number {
  const { words, ranks, pitch, owners, path } = tracing;
  let count = 0;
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
    path[2 * count] = x;
    path[2 * count + 1] = y;
    const wasAcross = across;
    if (isSet(words, pitch, x + across - down, y + down + across)) {
      count++;
      x += across - down;
      y += down + across;
      across = 0 - down;
      down = wasAcross;
    } else if (isSet(words, pitch, x + across, y + down)) {
      count++;
      x += across;
      y += down;
    } else {
      across = down;
      down = 0 - wasAcross;
    }
  } while ((x !== startX || y !== startY || down !== startDown) && count <= room);
  return Math.max(1, count);
}

function isSet(words: Int32Array, pitch: number, x: number, y: number): boolean {
  return ((words[(y + 1) * pitch + 1 + (x >> 5)] >>> x) & 1) === 1;
}
