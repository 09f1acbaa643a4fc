// The twins of this folder's shaders, which explain them. A point is a vector of four whole numbers.
import { View } from '../../../cpu/tasks/view.as';
import { FULL_DITHER, OPAQUE_ALPHA, OPAQUE_CELLS } from '../../../generated/abi.as';

const POINT = 16;
const SUM_BYTES = 20;

export function countCells(counts: usize, source: View, solid: bool): void {
  for (let y = source.y; y < source.y + source.height; y++) {
    for (let at = source.at(source.x, y), end = at + 4 * source.width; at < end; at += 4) {
      const word = load<u32>(at);
      if (isClear(word, solid)) continue;
      let cell = ((word >> 2) & 0x3f) | ((word >> 4) & 0xfc0) | ((word >> 6) & 0x3f000);
      if (!solid && word >> 24 < 255) {
        const point = pointOfWord(word, false);
        cell = OPAQUE_CELLS + dotOfPoints(i32x4.shr_u(point, 4), i32x4(1, 1 << 4, 1 << 8, 0)) + ((word >> 27) << 12);
      }
      store<u32>(counts + 4 * cell, load<u32>(counts + 4 * cell) + 1);
    }
  }
}

export function sumClusters(
  sums: usize,
  source: View,
  solid: bool,
  entries: usize,
  neighbors: usize,
  entryCount: i32,
): void {
  let entry = 0;
  for (let y = source.y; y < source.y + source.height; y++) {
    for (let at = source.at(source.x, y), end = at + 4 * source.width; at < end; at += 4) {
      const word = load<u32>(at);
      if (isClear(word, solid)) continue;
      const point = pointOfWord(word, solid);
      entry = nearestEntry(point, entry, entries, neighbors, entryCount);
      const sum = sums + SUM_BYTES * entry;
      v128.store(sum, i32x4.add(v128.load(sum), i32x4.sub(point, v128.load(entries + POINT * entry))));
      store<i32>(sum, load<i32>(sum, POINT) + 1, POINT);
    }
  }
}

export function indexPixels(
  result: View,
  source: View,
  solid: bool,
  entries: usize,
  neighbors: usize,
  entryCount: i32,
  dither: i32,
  top: i32,
): void {
  // These are kept for as long as the colour stays the same. A clear word never gets as far as being compared.
  let last: u32 = 0;
  let nearest = 0;
  let beyond = 0;
  let pull = 0;
  let distance = 0;
  for (let y = result.y; y < result.y + result.height; y++) {
    let from = source.at(result.x, y);
    let to = result.at(result.x, y);
    for (let x = result.x; x < result.x + result.width; x++, from += 4, to++) {
      const word = load<u32>(from);
      if (isClear(word, solid)) {
        store<u8>(to, entryCount);
        continue;
      }
      if (word != last) {
        last = word;
        const point = pointOfWord(word, solid);
        nearest = nearestEntry(point, nearest, entries, neighbors, entryCount);
        if (dither > 0) {
          const entry = v128.load(entries + POINT * nearest);
          const gap = i32x4.sub(point, entry);
          beyond = entryBeyond(gap, nearest, entries, neighbors, entryCount);
          const step = i32x4.sub(v128.load(entries + POINT * beyond), entry);
          pull = 128 * dither * dotOfPoints(gap, step);
          distance = FULL_DITHER * dotOfPoints(step, step);
        }
      }
      store<u8>(to, pull > 0 && (2 * thresholdAt(x, y + top) + 1) * distance < pull ? beyond : nearest);
    }
  }
}

function isClear(word: u32, solid: bool): bool {
  return word >> 24 < (solid ? 128 : 1);
}

function pointOfWord(word: u32, solid: bool): v128 {
  const levels = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(i32x4.splat(word)));
  const alpha = word >> 24;
  if (solid || alpha == 255) return i32x4.replace_lane(levels, 3, OPAQUE_ALPHA);
  // For these values, × 32,897 >> 23 divides by 255.
  const weighted = i32x4.add(i32x4.mul(levels, i32x4.splat(alpha)), i32x4.splat(127));
  return i32x4.replace_lane(i32x4.shr_u(i32x4.mul(weighted, i32x4.splat(32897)), 23), 3, alpha);
}

function dotOfPoints(one: v128, other: v128): i32 {
  const pairs = i32x4.dot_i16x8_s(i16x8.narrow_i32x4_s(one, one), i16x8.narrow_i32x4_s(other, other));
  return i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1);
}

/** The squared distance, above the entry's index in the low byte. */
function rankOf(point: v128, entries: usize, entry: i32): i32 {
  const gap = i32x4.sub(point, v128.load(entries + POINT * entry));
  return (dotOfPoints(gap, gap) << 8) | entry;
}

/**
 * Orchard's search. `neighbors` has for each entry the ranks of all others, nearest first. One that is over twice as far
 * from the best so far as the point is cannot be nearer to the point, so a good guess leaves only a few to try.
 */
function nearestEntry(point: v128, guess: i32, entries: usize, neighbors: usize, entryCount: i32): i32 {
  let best = rankOf(point, entries, guess);
  for (let i = 1; i < entryCount; i++) {
    const neighbor = load<i32>(neighbors + 4 * ((best & 255) * entryCount + i));
    if (neighbor >> 8 > 4 * (best >> 8)) break;
    const rank = rankOf(point, entries, neighbor & 255);
    if (rank < best) {
      best = rank;
      i = 0;
    }
  }
  return best & 255;
}

function entryBeyond(gap: v128, nearest: i32, entries: usize, neighbors: usize, entryCount: i32): i32 {
  let beyond = nearest;
  for (let reach = 3; reach <= 27 && beyond == nearest; reach *= 3) {
    const probe = i32x4.add(v128.load(entries + POINT * nearest), i32x4.mul(gap, i32x4.splat(reach)));
    const within = i32x4.min_s(i32x4.max_s(probe, i32x4.splat(0)), i32x4(255, 255, 255, OPAQUE_ALPHA));
    beyond = nearestEntry(within, nearest, entries, neighbors, entryCount);
  }
  for (let halvings = 0; halvings < 4; halvings++) {
    const sum = i32x4.add(v128.load(entries + POINT * nearest), v128.load(entries + POINT * beyond));
    const between = nearestEntry(i32x4.shr_s(sum, 1), nearest, entries, neighbors, entryCount);
    if (between == nearest || between == beyond) break;
    beyond = between;
  }
  return beyond;
}

function thresholdAt(x: i32, y: i32): i32 {
  const crossed = x ^ y;
  return (
    ((crossed & 1) << 5) |
    ((y & 1) << 4) |
    ((crossed & 2) << 2) |
    ((y & 2) << 1) |
    ((crossed & 4) >> 1) |
    ((y & 4) >> 2)
  );
}
