// Opaque u8 pixels as 16-bit lanes: one for a grey, and three for a colour, without its alpha. Filters weigh two taps at
// a time, in one dot product of their interleaved lanes, and need not know which lane is which channel.
import { View } from '../../cpu/tasks/view.as';

/** The bytes of eight colours, which fill three vectors. Rows are worked on in whole octets. */
export const OCTET = 48;
/** The bytes of a block's row. `LANES_PITCH` leaves room for 32 more columns on each side. */
const BLOCK_BYTES = 1536;

export function laneBytes(view: View): i32 {
  return view.channels == 1 ? 2 : 6;
}

/** Filters work down blocks of this many columns, so that a window of rows stays in the first-level cache. */
export function blockWidth(view: View): i32 {
  return BLOCK_BYTES / laneBytes(view);
}

// Swizzles, which are kept in memory because constants would be rebuilt in every round of a loop. -1 gives a zero.
// biome-ignore format: a row for each vector
const UNPACK = memory.data<i8>([
  0, -1, 1, -1, 2, -1, 4, -1, 5, -1, 6, -1, 8, -1, 9, -1,
  2, -1, 4, -1, 5, -1, 6, -1, 8, -1, 9, -1, 10, -1, 12, -1,
  5, -1, 6, -1, 8, -1, 9, -1, 10, -1, 12, -1, 13, -1, 14, -1,
], 16);
// biome-ignore format: a row for each vector
const PACK = memory.data<i8>([
  0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1,
  4, 5, 6, -1, 7, 8, 9, -1, 10, 11, 12, -1, 13, 14, 15, -1,
], 16);

export function loadLanes(source: View, x: i32, y: i32, count: i32, row: usize): void {
  if (source.channels == 1) {
    const grays = source.at(x, y);
    for (let i = 0; i < count; i += 16) {
      v128.store(row + 2 * i, v128.load8x8_u(grays + i));
      v128.store(row + 2 * i, v128.load8x8_u(grays + i, 8), 16);
    }
    return;
  }
  const first = v128.load(UNPACK);
  const second = v128.load(UNPACK, 16);
  const third = v128.load(UNPACK, 32);
  for (let from = source.at(x, y), to = row; to < row + 6 * count; from += 32, to += OCTET) {
    v128.store(to, i8x16.swizzle(v128.load(from), first));
    v128.store(to, i8x16.swizzle(v128.load(from, 8), second), 16);
    v128.store(to, i8x16.swizzle(v128.load(from, 16), third), 32);
  }
}

/** Clamps to 0..255. */
export function storeLanes(result: View, x: i32, y: i32, count: i32, row: usize): void {
  if (result.channels == 1) {
    const grays = result.at(x, y);
    for (let i = 0; i < count; i += 16) {
      v128.store(grays + i, i8x16.narrow_i16x8_u(v128.load(row + 2 * i), v128.load(row + 2 * i, 16)));
    }
    return;
  }
  const left = v128.load(PACK);
  const right = v128.load(PACK, 16);
  const alpha = i32x4.splat(0xff000000);
  const start = result.at(x, y);
  for (let from = row, to = start, end = start + 4 * count; to < end; from += OCTET, to += 32) {
    const middle = v128.load(from, 16);
    v128.store(to, v128.or(i8x16.swizzle(i8x16.narrow_i16x8_u(v128.load(from), middle), left), alpha));
    if (to + 16 >= end) break;
    v128.store(to, v128.or(i8x16.swizzle(i8x16.narrow_i16x8_u(middle, v128.load(from, 32)), right), alpha), 16);
  }
}

/** Adds the first four lanes of `a` and of `b` to `sums`, each times its half of `weights`. */
export function addLow(sums: v128, a: v128, b: v128, weights: v128): v128 {
  return i32x4.add(sums, i32x4.dot_i16x8_s(v128.shuffle<u16>(a, b, 0, 8, 1, 9, 2, 10, 3, 11), weights));
}

export function addHigh(sums: v128, a: v128, b: v128, weights: v128): v128 {
  return i32x4.add(sums, i32x4.dot_i16x8_s(v128.shuffle<u16>(a, b, 4, 12, 5, 13, 6, 14, 7, 15), weights));
}

/** The sums of `addLow` and `addHigh` as lanes again, less their lowest `shift` bits. */
export function joinSums(low: v128, high: v128, shift: i32): v128 {
  return i16x8.narrow_i32x4_s(i32x4.shr_s(low, shift), i32x4.shr_s(high, shift));
}
