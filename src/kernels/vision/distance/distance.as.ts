import { View } from '../../../cpu/tasks/view.as';
import { fillByEnvelope } from './envelope.as';

/** Up to this distance, trying every column in lanes of 16 bits is quicker than the envelope. Its square fits them. */
const NEAR = 224;

/**
 * The three views have whole rows. `gaps` and `line` have room for a row of words, and `scratch` for a row of parabolas.
 * Each has 32 more.
 */
export function findDistances(
  result: View,
  columns: View,
  above: View,
  below: View,
  gaps: usize,
  line: usize,
  scratch: usize,
): void {
  const width = columns.width;
  let isNear = false;
  for (let y = result.y; y < result.y + result.height; y++) {
    findGaps(gaps, columns.at(0, y >> 5), above.at(0, y >> 5), below.at(0, y >> 5), width, y & 31);
    if (isNear) fillByTrying(line, gaps, width, scratch);
    else fillByEnvelope(line, gaps, width, scratch);
    // No distance in the next row is more than 1 longer.
    isNear = areAtMost(line, width, <f32>((NEAR - 1) * (NEAR - 1)));
    const to = result.at(result.x, y);
    const from = line + 4 * result.x;
    for (let at = 0; at < 4 * result.width; at += 16) v128.store(to + at, f32x4.sqrt(v128.load(from + at)));
  }
}

/** The place of the highest bit, from a float's exponent. The bit below it must be clear, so that nothing rounds up. */
function highestBit(words: v128): v128 {
  return i32x4.sub(i32x4.shr_u(f32x4.abs(f32x4.convert_i32x4_s(words)), 23), i32x4.splat(127));
}

/** Each pixel's gap to the nearest background in its own column, for one row of a band. */
function findGaps(gaps: usize, words: usize, ups: usize, downs: usize, width: i32, row: i32): void {
  const none = i32x4.splat(0);
  const rows = i32x4.splat(row);
  const rowsBelow = i32x4.splat(31 - row);
  const higher = i32x4.splat((1 << row) - 1);
  for (let at = 0; at < 4 * width; at += 16) {
    const four = v128.load(words + at);
    const upper = v128.and(four, higher);
    const lower = i32x4.shr_u(four, row);
    const upWithin = i32x4.sub(rows, highestBit(v128.andnot(upper, i32x4.shr_u(upper, 1))));
    const downWithin = highestBit(v128.and(lower, i32x4.neg(lower)));
    const up = v128.bitselect(i32x4.add(v128.load(ups + at), rows), upWithin, i32x4.eq(upper, none));
    const down = v128.bitselect(i32x4.add(v128.load(downs + at), rowsBelow), downWithin, i32x4.eq(lower, none));
    v128.store(gaps + at, i32x4.min_u(up, down));
  }
}

/** The least of `least`, and of eight pixels' squared distances by way of the columns `away` to each side. */
function tryColumns(least: v128, squares: usize, away: i32, awaySquared: v128): v128 {
  const gapSquared = i16x8.min_u(v128.load(squares - 2 * away), v128.load(squares + 2 * away));
  return i16x8.min_u(least, i16x8.add_sat_u(gapSquared, awaySquared));
}

function storeFloats(to: usize, eight: v128): void {
  v128.store(to, f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(eight)));
  v128.store(to, f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_u(eight)), 16);
}

/** Fills `line` with a row's squared distances, where none is over NEAR. It takes 32 pixels at a time. */
function fillByTrying(line: usize, gaps: usize, width: i32, scratch: usize): void {
  const squares = scratch + 2 * NEAR;
  for (let x = 0; x < width; x += 8) {
    const halves = i16x8.narrow_i32x4_u(v128.load(gaps + 4 * x), v128.load(gaps + 4 * x, 16));
    const eight = i16x8.min_u(halves, i16x8.splat(255));
    v128.store(squares + 2 * x, i16x8.mul(eight, eight));
  }
  memory.fill(scratch, 0xff, 2 * NEAR);
  memory.fill(squares + 2 * width, 0xff, 2 * (NEAR + 32));
  for (let x = 0; x < width; x += 32, line += 128) {
    const at = squares + 2 * x;
    let first = v128.load(at);
    let second = v128.load(at, 16);
    let third = v128.load(at, 32);
    let fourth = v128.load(at, 48);
    for (let away = 1; away <= NEAR; away++) {
      const awaySquared = i16x8.splat(<i16>(away * away));
      if ((away & 3) == 1) {
        const most = i16x8.max_u(i16x8.max_u(first, second), i16x8.max_u(third, fourth));
        if (!v128.any_true(i16x8.sub_sat_u(most, awaySquared))) break;
      }
      first = tryColumns(first, at, away, awaySquared);
      second = tryColumns(second, at + 16, away, awaySquared);
      third = tryColumns(third, at + 32, away, awaySquared);
      fourth = tryColumns(fourth, at + 48, away, awaySquared);
    }
    storeFloats(line, first);
    storeFloats(line + 32, second);
    storeFloats(line + 64, third);
    storeFloats(line + 96, fourth);
  }
}

function areAtMost(line: usize, width: i32, limit: f32): bool {
  let most = f32x4.splat(0);
  v128.store(line + 4 * width, most);
  for (let at = 0; at < 4 * width; at += 16) most = f32x4.pmax(most, v128.load(line + at));
  return !v128.any_true(f32x4.gt(most, f32x4.splat(limit)));
}
