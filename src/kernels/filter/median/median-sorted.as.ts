// Medians of large windows, at any depth. One channel of a block is sorted once. The median of a window is then the
// first place in that order by which more than half of the window has been met. The order is cut in chunks of 16, and a
// window that slides keeps count of its pixels in the chunks before the current one, so it seldom has far to look.

import { View } from '../../../cpu/tasks/view.as';
import { F32, U8, U16 } from '../../../generated/abi.as';

/** An entry is a key above a row and a column of 16 bits each. The column 65,535 lies in no window. */
const ENTRY = 8;
const CHUNK = 16;
/** The bytes of a chunk's columns, and then of its rows. */
const PLACES = 64;

const DIGIT_COUNTS = memory.data(4 * 256, 16);
/** Sixteen-bit lanes, of which the first 8 are set: a load from part of the way in masks the end of a row. */
const TAIL_MASKS = memory.data<i16>([-1, -1, -1, -1, -1, -1, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0]);

/** `block` and a window together span at most 1,024 pixels each way. Each part of scratch has 8 bytes for each. */
export function medianBySorting(result: View, source: View, side: i32, block: i32, first: usize, second: usize): void {
  const rowBytes = result.width * result.pixelBytes;
  // An opaque picture's alpha is not ranked.
  for (let y = 0; y < result.height; y++) {
    memory.copy(result.data + y * result.pitch, source.at(result.x, result.y + y), rowBytes);
  }
  for (let y = 0; y < result.height; y += block) {
    for (let x = 0; x < result.width; x += block) {
      const width = min(block, result.width - x);
      const height = min(block, result.height - y);
      for (let channel = 0; channel < (result.opaque ? min(3, result.channels) : 4); channel++) {
        const offset = x * source.pixelBytes + (channel * source.pixelBytes) / source.channels;
        const from = source.data + y * source.pitch + offset;
        const to = result.data + y * result.pitch + offset;
        if (source.format == U8) rankBlock<u8>(result, to, source, from, width, height, side, first, second);
        else if (source.format == U16) rankBlock<u16>(result, to, source, from, width, height, side, first, second);
        else rankBlock<u32>(result, to, source, from, width, height, side, first, second);
      }
    }
  }
}

/** `to` and `from` are the block's first samples in the two views. */
function rankBlock<T>(
  result: View,
  to: usize,
  source: View,
  from: usize,
  width: i32,
  height: i32,
  side: i32,
  first: usize,
  second: usize,
): void {
  const columns = width + side - 1;
  const rows = height + side - 1;
  const total = columns * rows;
  const sorted = sortBlock<T>(source, from, columns, rows, first, second);
  // The other part of scratch is free now. It takes each pixel's chunk, and then each chunk's columns and rows.
  const chunks = sorted == first ? second : first;
  const places = chunks + 2 * total;
  memory.fill(places + (total / CHUNK) * PLACES, 0xff, PLACES);
  for (let i = 0; i < total; i++) {
    const x: i32 = load<u16>(sorted + i * ENTRY);
    const y: i32 = load<u16>(sorted + i * ENTRY, 2);
    store<u16>(chunks + 2 * (y * columns + x), i >> 4);
    store<u16>(places + 2 * (i + (i & -CHUNK)), x);
    store<u16>(places + 2 * (i + (i & -CHUNK)), y, PLACES / 2);
  }

  const toPitch = result.pitch;
  const toStep = result.pixelBytes;
  const hasFloats = sizeof<T>() == 4 && result.format == F32;
  const half = (side * side) >> 1;
  let chunk = 0;
  let before = 0;
  // Down one column and up the next, so that every window is one step from the last.
  for (let x = 0, y = 0; x < width; x++) {
    for (let step = 0; step < height; step++) {
      if (step > 0) {
        const isDown = (x & 1) == 0;
        const upper = chunks + 2 * ((isDown ? y++ : --y) * columns + x);
        const gain = gainOfRow(upper + 2 * side * columns, upper, side, chunk);
        before += isDown ? gain : -gain;
      } else if (x > 0) {
        for (let i = 0, at = chunks + 2 * (y * columns + x - 1); i < side; i++, at += 2 * columns) {
          before += i32(<i32>load<u16>(at + 2 * side) < chunk) - i32(<i32>load<u16>(at) < chunk);
        }
      }
      const left = i16x8.splat(<i16>x);
      const top = i16x8.splat(<i16>y);
      const last = i16x8.splat(<i16>(side - 1));
      let met = inWindow(places + chunk * PLACES, left, top, last);
      while (before > half) {
        met = inWindow(places + --chunk * PLACES, left, top, last);
        before -= popcnt(met);
      }
      while (before + popcnt(met) <= half) {
        before += popcnt(met);
        met = inWindow(places + ++chunk * PLACES, left, top, last);
      }
      for (let i = before; i < half; i++) met &= met - 1;
      const key = load<u32>(sorted + (chunk * CHUNK + ctz(met)) * ENTRY, 4);
      store<T>(to + y * toPitch + x * toStep, hasFloats ? floatOfKey(key) : key);
    }
  }
}

/** A radix sort, a byte at a time. It gives the part of scratch that ends up holding the entries. */
function sortBlock<T>(source: View, from: usize, columns: i32, rows: i32, first: usize, second: usize): usize {
  const pitch = source.pitch;
  const step = source.pixelBytes;
  const hasFloats = sizeof<T>() == 4 && source.format == F32;
  for (let y = 0, at = first; y < rows; y++) {
    for (let x = 0; x < columns; x++, at += ENTRY) {
      const value: u32 = load<T>(from + y * pitch + x * step);
      store<u32>(at, x | (y << 16));
      store<u32>(at, hasFloats ? keyOfFloat(value) : value, 4);
    }
  }
  const bytes = columns * rows * ENTRY;
  let entries = first;
  let spare = second;
  for (let digit = 4; digit < 4 + <i32>sizeof<T>(); digit++) {
    memory.fill(DIGIT_COUNTS, 0, 4 * 256);
    for (let at = entries; at < entries + bytes; at += ENTRY) {
      const count = DIGIT_COUNTS + 4 * <i32>load<u8>(at + digit);
      store<i32>(count, load<i32>(count) + ENTRY);
    }
    for (let count = DIGIT_COUNTS, next = spare; count < DIGIT_COUNTS + 4 * 256; count += 4) {
      const taken = load<i32>(count);
      store<usize>(count, next);
      next += taken;
    }
    for (let at = entries; at < entries + bytes; at += ENTRY) {
      const next = DIGIT_COUNTS + 4 * <i32>load<u8>(at + digit);
      const place = load<usize>(next);
      store<u64>(place, load<u64>(at));
      store<usize>(next, place + ENTRY);
    }
    const filled = spare;
    spare = entries;
    entries = filled;
  }
  return entries;
}

/** How many more of the row that enters than of the row that leaves are in chunks before `chunk`. */
function gainOfRow(entering: usize, leaving: usize, side: i32, chunk: i32): i32 {
  const limit = i16x8.splat(<i16>chunk);
  let gains = i16x8.splat(0);
  for (let x = 0; x < side; x += 8) {
    const lost = i16x8.lt_u(v128.load(leaving + 2 * x), limit);
    const won = i16x8.lt_u(v128.load(entering + 2 * x), limit);
    gains = i16x8.add(gains, v128.and(i16x8.sub(lost, won), v128.load(TAIL_MASKS + 2 * max(0, x + 8 - side))));
  }
  let sums = i32x4.extadd_pairwise_i16x8_s(gains);
  sums = i32x4.add(sums, v128.shuffle<i32>(sums, sums, 2, 3, 0, 1));
  return i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1);
}

/** A bit for each of a chunk's pixels that lies in the window. */
function inWindow(places: usize, left: v128, top: v128, last: v128): i32 {
  return i8x16.bitmask(
    i8x16.narrow_i16x8_s(areInside(places, left, top, last), areInside(places + 16, left, top, last)),
  );
}

function areInside(places: usize, left: v128, top: v128, last: v128): v128 {
  const furthest = i16x8.max_u(i16x8.sub(v128.load(places), left), i16x8.sub(v128.load(places, PLACES / 2), top));
  return i16x8.le_u(furthest, last);
}

function keyOfFloat(bits: u32): u32 {
  return bits >> 31 ? ~bits : bits | 0x80000000;
}

function floatOfKey(key: u32): u32 {
  return key >> 31 ? key & 0x7fffffff : ~key;
}
