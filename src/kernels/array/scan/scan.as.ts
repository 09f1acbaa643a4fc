import { highPair } from '../../../kernel-kit/array/elements.as';

/** `start`, the sum of all earlier chunks, wraps to 32 bits as it is passed. */
export function scanWords(result: usize, elements: usize, count: i32, start: i32, inclusive: bool): void {
  const zero = i32x4.splat(0);
  const leftOut = i32x4.splat(inclusive ? 0 : -1);
  let before = i32x4.splat(start);
  for (let offset = 0; offset < 4 * count; offset += 16) {
    const terms = v128.load(elements + offset);
    const pairs = i32x4.add(terms, v128.shuffle<i32>(zero, terms, 3, 4, 5, 6));
    const upTo = i32x4.add(pairs, v128.shuffle<i32>(zero, pairs, 2, 3, 4, 5));
    v128.store(result + offset, i32x4.add(before, i32x4.sub(upTo, v128.and(terms, leftOut))));
    before = i32x4.add(before, v128.shuffle<i32>(upTo, upTo, 3, 3, 3, 3));
  }
}

/** Sums in float64. The exclusive sums are the inclusive ones, stored one place on. */
export function scanFloats(result: usize, elements: usize, count: i32, start: f64, inclusive: bool): void {
  const shifted = inclusive ? result : result + 4;
  store<f32>(result, <f32>start);
  let before = f64x2.splat(start);
  for (let offset = 0; offset < 4 * count; offset += 16) {
    const terms = v128.load(elements + offset);
    const low = sumsOfPair(terms);
    const high = f64x2.add(lastOf(low), sumsOfPair(highPair(terms)));
    v128.store64_lane(shifted + offset, f32x4.demote_f64x2_zero(f64x2.add(before, low)), 0);
    v128.store64_lane(shifted + offset + 8, f32x4.demote_f64x2_zero(f64x2.add(before, high)), 0);
    before = f64x2.add(before, lastOf(high));
  }
}

function sumsOfPair(terms: v128): v128 {
  const pair = f64x2.promote_low_f32x4(terms);
  return f64x2.add(pair, v128.shuffle<f64>(f64x2.splat(0), pair, 1, 2));
}

function lastOf(pair: v128): v128 {
  return v128.shuffle<f64>(pair, pair, 1, 1);
}
