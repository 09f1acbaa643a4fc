// Opaque u8 pictures, in whole numbers. A pair is two neighbours along the axis being filtered, as 16-bit lanes in the
// order r r g g b b a a, so one dot product weighs both. A strip is four pairs wide: four columns when filtering down,
// and a band of four rows when filtering across. For one channel it is 16 columns or rows. The tables are slices of a
// `PairTable`, and `shift` is how many bits to round off each sum.
import { View } from '../../../cpu/tasks/view.as';
import { transpose } from '../../../kernel-kit/math/vectors.as';

const STRIP_ROW = 64;
const SUMS = 32;
/** Filled side by side, so that each visit to a source row takes several cache lines. */
const STRIPS = 16;

/** Filters the source's columns to `height` rows, and leaves those as bands. */
export function resampleBytesDown(
  bands: usize,
  bandBytes: i32,
  height: i32,
  source: View,
  starts: usize,
  offsets: usize,
  weights: usize,
  shift: i32,
  strips: usize,
  sums: usize,
): void {
  const firstPair = source.y >> 1;
  const bottom = source.y + source.height - 1;
  // An odd length puts the strips in different sets of the cache.
  const stripBytes = (((bottom >> 1) - firstPair + 1) | 1) * STRIP_ROW;
  const stripColumns = 16 / source.channels;
  // Pairs start at even places, so the first may take in a pixel from before the view. Its weight is 0.
  for (let x = source.x & ~1, to = bands; x < source.x + source.width; x += stripColumns * STRIPS) {
    const count = min(STRIPS, (source.x + source.width - x + stripColumns - 1) / stripColumns);
    for (let at = strips, y = 2 * firstPair; y <= bottom; y += 2, at += STRIP_ROW) {
      const upper = source.at(x, max(y, source.y));
      const lower = source.at(x, min(y + 1, bottom));
      for (let i = 0; i < count; i++)
        storePairs(at + i * stripBytes, v128.load(upper + 16 * i), v128.load(lower + 16 * i));
    }
    for (let i = 0; i < count; i++, to += (stripColumns / 2) * STRIP_ROW) {
      const strip = strips + i * stripBytes - firstPair * STRIP_ROW;
      filterStrip(sums, height, strip, starts, offsets, weights, shift);
      if (source.channels == 1) storeGrayBands(to, bandBytes, sums, height);
      else storeBands(to, bandBytes, sums, height);
    }
  }
}

function storeBands(to: usize, bandBytes: i32, sums: usize, height: i32): void {
  for (let y = 0; y < height; y++) {
    const at = to + (y >> 2) * bandBytes + (y & 3) * 16;
    v128.store(at, asPair(v128.load(sums + y * SUMS)));
    v128.store(at, asPair(v128.load(sums + y * SUMS, 16)), STRIP_ROW);
  }
}

/** A row's sums are eight pairs already, so bands are their transposition. */
function storeGrayBands(to: usize, bandBytes: i32, sums: usize, height: i32): void {
  for (let y = 0; y < height; y += 4) {
    const at = to + (y >> 4) * bandBytes + (y & 15) * 4;
    inline.always(transpose(sums + y * SUMS, SUMS, at, STRIP_ROW));
    inline.always(transpose(sums + y * SUMS + 16, SUMS, at + 4 * STRIP_ROW, STRIP_ROW));
  }
}

export function resampleBytesAcross(
  result: View,
  bands: usize,
  bandBytes: i32,
  firstPair: i32,
  starts: usize,
  offsets: usize,
  weights: usize,
  shift: i32,
  sums: usize,
): void {
  const pitch = result.pitch;
  const width = result.width;
  for (let y = 0, band = bands; y < result.height; y += 16 / result.channels, band += bandBytes) {
    filterStrip(sums, width, band - firstPair * STRIP_ROW, starts, offsets, weights, shift);
    const rows = result.height - y;
    if (result.channels == 1) {
      storeGrayRows(result.data + y * pitch, pitch, sums, width, min(rows, 16));
      continue;
    }
    for (let at = sums, to = result.data + y * pitch; at < sums + width * SUMS; at += 4 * SUMS, to += 16) {
      storeRows(to, pitch, at, rows);
      if (rows > 2) storeRows(to + 2 * pitch, pitch, at + 16, rows - 2);
    }
  }
}

/** Leaves four pixels of 16-bit lanes for each of `count` outputs. `strip` is where pair 0 would be. */
function filterStrip(
  sums: usize,
  count: i32,
  strip: usize,
  starts: usize,
  offsets: usize,
  weights: usize,
  shift: i32,
): void {
  const half = i32x4.splat(1 << (shift - 1));
  const base = weights - 4 * load<i32>(offsets);
  for (let i = 0, weight = weights; i < count; i++) {
    const end = base + 4 * load<i32>(offsets + 4 * i, 4);
    let from = strip + load<i32>(starts + 4 * i) * STRIP_ROW;
    let a = half;
    let b = half;
    let c = half;
    let d = half;
    do {
      const both = v128.load32_splat(weight);
      a = i32x4.add(a, i32x4.dot_i16x8_s(v128.load(from), both));
      b = i32x4.add(b, i32x4.dot_i16x8_s(v128.load(from, 16), both));
      c = i32x4.add(c, i32x4.dot_i16x8_s(v128.load(from, 32), both));
      d = i32x4.add(d, i32x4.dot_i16x8_s(v128.load(from, 48), both));
      from += STRIP_ROW;
      weight += 4;
    } while (weight < end);
    v128.store(sums + i * SUMS, i16x8.narrow_i32x4_s(i32x4.shr_s(a, shift), i32x4.shr_s(b, shift)));
    v128.store(sums + i * SUMS, i16x8.narrow_i32x4_s(i32x4.shr_s(c, shift), i32x4.shr_s(d, shift)), 16);
  }
}

/** From four pixels of each of two rows. */
function storePairs(to: usize, upper: v128, lower: v128): void {
  const left = zipLow(upper, lower);
  const right = zipHigh(upper, lower);
  v128.store(to, i16x8.extend_low_i8x16_u(left));
  v128.store(to, i16x8.extend_high_i8x16_u(left), 16);
  v128.store(to, i16x8.extend_low_i8x16_u(right), 32);
  v128.store(to, i16x8.extend_high_i8x16_u(right), 48);
}

/** From two pixels side by side. */
function asPair(pixels: v128): v128 {
  return v128.shuffle<u16>(pixels, v128.shuffle<u32>(pixels, pixels, 2, 3, 2, 3), 0, 8, 1, 9, 2, 10, 3, 11);
}

/** Stores a quad in each of up to two rows, from four outputs' sums. */
function storeRows(to: usize, pitch: i32, sums: usize, rows: i32): void {
  const left = i8x16.narrow_i16x8_u(v128.load(sums), v128.load(sums, SUMS));
  const right = i8x16.narrow_i16x8_u(v128.load(sums, 2 * SUMS), v128.load(sums, 3 * SUMS));
  v128.store(to, v128.shuffle<u32>(left, right, 0, 2, 4, 6));
  if (rows > 1) v128.store(to + pitch, v128.shuffle<u32>(left, right, 1, 3, 5, 7));
}

/** Each output's sums are a column of 16 rows. */
function storeGrayRows(to: usize, pitch: i32, sums: usize, width: i32, rows: i32): void {
  for (let x = 0, at = sums; x < width; x += 4, at += 4 * SUMS) {
    const a = i8x16.narrow_i16x8_u(v128.load(at), v128.load(at, 16));
    const b = i8x16.narrow_i16x8_u(v128.load(at, SUMS), v128.load(at, SUMS + 16));
    const c = i8x16.narrow_i16x8_u(v128.load(at, 2 * SUMS), v128.load(at, 2 * SUMS + 16));
    const d = i8x16.narrow_i16x8_u(v128.load(at, 3 * SUMS), v128.load(at, 3 * SUMS + 16));
    // The sums are done with, so their place takes a word for each row.
    storeQuads(at, zipLow(a, b), zipLow(c, d));
    storeQuads(at + 32, zipHigh(a, b), zipHigh(c, d));
    for (let y = 0; y < rows; y++) store<u32>(to + y * pitch + x, load<u32>(at + 4 * y));
  }
}

function storeQuads(to: usize, left: v128, right: v128): void {
  v128.store(to, v128.shuffle<u16>(left, right, 0, 8, 1, 9, 2, 10, 3, 11));
  v128.store(to, v128.shuffle<u16>(left, right, 4, 12, 5, 13, 6, 14, 7, 15), 16);
}

function zipLow(a: v128, b: v128): v128 {
  return i8x16.shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

function zipHigh(a: v128, b: v128): v128 {
  return i8x16.shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}
