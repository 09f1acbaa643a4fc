// PNG's row filters, and the checksum of their output.
import { convertBytes } from '../../../kernel-kit/image/layouts.as';

const NONE = 0;
const SUB = 1;
const UP = 2;
const AVERAGE = 3;
const PAETH = 4;
/** A filter is chosen on one vector in each stretch of this many bytes, unless the row is short. */
const SAMPLED = 64;
const ADLER_BASE = 65521;
/** The sums of this many bytes still fit 32 bits. */
const ADLER_BLOCK = 4096;
const ADLER_WEIGHTS = memory.data<i16>([16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1], 16);

/** Stores rows as PNG has them: with no needless channel, and the high byte first. Each follows 16 zeros. */
export function packRows(
  to: usize,
  pitch: i32,
  toChannels: i32,
  from: usize,
  fromChannels: i32,
  sampleBytes: i32,
  width: i32,
  rows: i32,
): void {
  for (let y = 0; y < rows; y++) {
    const source = from + y * width * fromChannels * sampleBytes;
    const row = to + y * pitch + 16;
    v128.store(row - 16, i32x4.splat(0));
    if (sampleBytes == 1 && toChannels != 2) {
      convertBytes(row, toChannels, source, fromChannels, width);
      continue;
    }
    for (let channel = 0; channel < toChannels; channel++) {
      // Grey's alpha is RGBA's.
      const picked = toChannels == 2 ? 3 * channel : channel;
      for (let x = 0; x < width; x++) {
        const at = x * fromChannels + picked;
        if (sampleBytes == 1) store<u8>(row + x * toChannels + channel, load<u8>(source + at));
        else store<u16>(row + 2 * (x * toChannels + channel), bswap<u16>(load<u16>(source + 2 * at)));
      }
    }
  }
}

/** `from` is the packed row above the first. With `predicts`, each row takes the filter that leaves the least. */
export function filterRows(
  to: usize,
  from: usize,
  pitch: i32,
  rowBytes: i32,
  pixelBytes: i32,
  rows: i32,
  predicts: bool,
): void {
  for (let y = 0; y < rows; y++) {
    const row = from + (y + 1) * pitch + 16;
    const filtered = to + y * (rowBytes + 1) + 1;
    const filter = predicts ? bestFilter(row, pitch, rowBytes, pixelBytes) : NONE;
    store<u8>(filtered - 1, filter);
    if (filter == NONE) memory.copy(filtered, row, rowBytes);
    // Inlining makes a loop for each filter.
    else if (filter == SUB) inline.always(filterRow(SUB, filtered, row, pitch, rowBytes, pixelBytes));
    else if (filter == UP) inline.always(filterRow(UP, filtered, row, pitch, rowBytes, pixelBytes));
    else if (filter == AVERAGE) inline.always(filterRow(AVERAGE, filtered, row, pitch, rowBytes, pixelBytes));
    else inline.always(filterRow(PAETH, filtered, row, pitch, rowBytes, pixelBytes));
  }
}

function filterRow(filter: i32, to: usize, row: usize, pitch: i32, rowBytes: i32, pixelBytes: i32): void {
  for (let at = 0; at < rowBytes; at += 16)
    v128.store(to + at, inline.always(residues(filter, row + at, pitch, pixelBytes)));
}

function bestFilter(row: usize, pitch: i32, rowBytes: i32, pixelBytes: i32): i32 {
  let sub = i32x4.splat(0);
  let up = sub;
  let average = sub;
  let paeth = sub;
  const step = rowBytes < 32 * SAMPLED ? 16 : SAMPLED;
  // Only whole vectors count, since what follows a row is junk.
  for (let at = row; at + 16 <= row + rowBytes; at += step) {
    sub = addSizes(sub, inline.always(residues(SUB, at, pitch, pixelBytes)));
    up = addSizes(up, inline.always(residues(UP, at, pitch, pixelBytes)));
    average = addSizes(average, inline.always(residues(AVERAGE, at, pitch, pixelBytes)));
    paeth = addSizes(paeth, inline.always(residues(PAETH, at, pitch, pixelBytes)));
  }
  const ranks = min(min(rank(sub, SUB), rank(up, UP)), min(rank(average, AVERAGE), rank(paeth, PAETH)));
  return <i32>(ranks & 7);
}

function rank(sums: v128, filter: i32): u64 {
  return ((<u64>sumOfLanes(sums)) << 3) | filter;
}

function addSizes(sums: v128, bytes: v128): v128 {
  return i32x4.add(sums, i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(i8x16.abs(bytes))));
}

function residues(filter: i32, at: usize, pitch: i32, pixelBytes: i32): v128 {
  const left = v128.load(at - pixelBytes);
  const above = v128.load(at - pitch);
  let predicted = filter == SUB ? left : above;
  if (filter == AVERAGE) {
    // PNG rounds down, and the instruction up.
    predicted = i8x16.sub(i8x16.avgr_u(left, above), v128.and(v128.xor(left, above), i8x16.splat(1)));
  } else if (filter == PAETH)
    predicted = inline.always(nearestToGradient(left, above, v128.load(at - pitch - pixelBytes)));
  return i8x16.sub(v128.load(at), predicted);
}

/** Whichever of the three is nearest to left + above − corner. Saturating the corner's distance changes no choice. */
function nearestToGradient(left: v128, above: v128, corner: v128): v128 {
  const toLeft = distance(above, corner);
  const toAbove = distance(left, corner);
  const areOpposed = v128.xor(i8x16.ge_u(above, corner), i8x16.ge_u(left, corner));
  const toCorner = v128.bitselect(distance(toLeft, toAbove), i8x16.add_sat_u(toLeft, toAbove), areOpposed);
  const other = v128.bitselect(above, corner, i8x16.le_u(toAbove, toCorner));
  return v128.bitselect(left, other, i8x16.le_u(toLeft, i8x16.min_u(toAbove, toCorner)));
}

function distance(a: v128, b: v128): v128 {
  return v128.or(i8x16.sub_sat_u(a, b), i8x16.sub_sat_u(b, a));
}

/** Adler-32's two sums, both from 0, so that those of strips can be joined. */
export function adlerSums(sums: usize, from: usize, length: i32): void {
  let plain: u64 = 0;
  let weighted: u64 = 0;
  let at = 0;
  while (at + 16 <= length) {
    const end = min(at + ADLER_BLOCK, length & ~15);
    weighted += plain * (end - at);
    let bytes = i32x4.splat(0);
    let earlier = bytes;
    let within = bytes;
    for (; at < end; at += 16) {
      const vector = v128.load(from + at);
      earlier = i32x4.add(earlier, bytes);
      bytes = i32x4.add(bytes, i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(vector)));
      within = i32x4.add(within, i32x4.dot_i16x8_s(i16x8.extend_low_i8x16_u(vector), v128.load(ADLER_WEIGHTS)));
      within = i32x4.add(within, i32x4.dot_i16x8_s(i16x8.extend_high_i8x16_u(vector), v128.load(ADLER_WEIGHTS, 16)));
    }
    weighted = (weighted + 16 * <u64>sumOfLanes(earlier) + sumOfLanes(within)) % ADLER_BASE;
    plain = (plain + sumOfLanes(bytes)) % ADLER_BASE;
  }
  for (; at < length; at++) {
    plain += load<u8>(from + at);
    weighted += plain;
  }
  store<u32>(sums, <u32>(plain % ADLER_BASE));
  store<u32>(sums, <u32>(weighted % ADLER_BASE), 4);
}

function sumOfLanes(lanes: v128): u32 {
  const pairs = i32x4.add(lanes, v128.shuffle<u32>(lanes, lanes, 2, 3, 0, 1));
  return i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1);
}
