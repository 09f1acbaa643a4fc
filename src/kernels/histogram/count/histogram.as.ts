import { View } from '../../../cpu/tasks/view.as';
import { F32, U8 } from '../../../generated/abi.as';
import { levelsOf, lumaLevel, topLevel } from '../../../kernel-kit/color/levels.as';
import { loadRow, PIXEL } from '../../../kernel-kit/image/rows.as';
import { clampUnit } from '../../../kernel-kit/math/vectors.as';

/** Each channel comes as the address of its counts, or as 0 if it is not wanted. */
export function histogram(
  source: View,
  bins: i32,
  red: usize,
  green: usize,
  blue: usize,
  alpha: usize,
  luma: usize,
  row: usize,
): void {
  const isBytes = source.format == U8 && bins == 256;
  if (isBytes && source.channels == 1) {
    countGrays(source);
    addGrays(red);
    addGrays(green);
    addGrays(blue);
    addGrays(luma);
    if (alpha) store<u32>(alpha, source.width * source.height, 4 * 255);
    return;
  }
  const step = source.channels;
  for (let y = source.y; y < source.y + source.height; y++) {
    if (isBytes) {
      const start = source.at(source.x, y);
      const end = start + step * source.width;
      if (source.opaque && red && green && blue && !alpha && !luma) countColors(start, end, step, red, green, blue);
      else countBytes(start, end, step, red, green, blue, alpha, luma);
      continue;
    }
    loadRow(source, source.x, y, source.width, row);
    const top = topLevel(source.format);
    for (let at = row; at < row + source.width * PIXEL; at += PIXEL) {
      if (!(load<f32>(at, 12) > 0)) continue;
      const color = v128.load(at);
      const levels = levelsOf(color, source.format);
      const r = i32x4.extract_lane(levels, 0);
      const g = i32x4.extract_lane(levels, 1);
      const b = i32x4.extract_lane(levels, 2);
      if (luma) increment(luma, binOf(lumaLevel(r, g, b), bins, top));
      let found = i32x4.trunc_sat_f32x4_s(f32x4.mul(clampUnit(color), f32x4.splat(<f32>bins)));
      if (source.format != F32) {
        const a = i32x4.extract_lane(levels, 3);
        found = i32x4(binOf(r, bins, top), binOf(g, bins, top), binOf(b, bins, top), binOf(a, bins, top));
      }
      found = i32x4.min_s(found, i32x4.splat(bins - 1));
      if (red) increment(red, i32x4.extract_lane(found, 0));
      if (green) increment(green, i32x4.extract_lane(found, 1));
      if (blue) increment(blue, i32x4.extract_lane(found, 2));
      if (alpha) increment(alpha, i32x4.extract_lane(found, 3));
    }
  }
}

/** Neighbours are often equal, so they go to four tables in turn, and no increment waits for the one before. */
const GRAY_COUNTS = memory.data(4 * 1024, 16);

function countGrays(source: View): void {
  memory.fill(GRAY_COUNTS, 0, 4 * 1024);
  for (let y = source.y; y < source.y + source.height; y++) {
    let at = source.at(source.x, y);
    const end = at + source.width;
    for (; at + 4 <= end; at += 4) {
      increment(GRAY_COUNTS, load<u8>(at));
      increment(GRAY_COUNTS + 1024, load<u8>(at, 1));
      increment(GRAY_COUNTS + 2048, load<u8>(at, 2));
      increment(GRAY_COUNTS + 3072, load<u8>(at, 3));
    }
    for (; at < end; at++) increment(GRAY_COUNTS, load<u8>(at));
  }
}

function addGrays(counts: usize): void {
  if (!counts) return;
  for (let at = 0; at < 4 * 1024; at += 16) {
    const to = counts + (at & 1023);
    v128.store(to, i32x4.add(v128.load(to), v128.load(GRAY_COUNTS + at)));
  }
}

function countColors(start: usize, end: usize, step: i32, red: usize, green: usize, blue: usize): void {
  for (let at = start; at < end; at += step) {
    increment(red, load<u8>(at));
    increment(green, load<u8>(at, 1));
    increment(blue, load<u8>(at, 2));
  }
}

function countBytes(
  start: usize,
  end: usize,
  step: i32,
  red: usize,
  green: usize,
  blue: usize,
  alpha: usize,
  luma: usize,
): void {
  const missingAlpha: u32 = step == 3 ? 0xff000000 : 0;
  for (let at = start; at < end; at += step) {
    const word = load<u32>(at) | missingAlpha;
    if (word >> 24 == 0) continue;
    if (red) increment(red, word & 255);
    if (green) increment(green, (word >> 8) & 255);
    if (blue) increment(blue, (word >> 16) & 255);
    if (alpha) increment(alpha, word >> 24);
    if (luma) increment(luma, lumaLevel(word & 255, (word >> 8) & 255, (word >> 16) & 255));
  }
}

function binOf(level: u32, bins: u32, top: u32): u32 {
  return bins == top + 1 ? level : min((level * bins) / top, bins - 1);
}

function increment(counts: usize, bin: u32): void {
  store<u32>(counts + 4 * bin, load<u32>(counts + 4 * bin) + 1);
}
