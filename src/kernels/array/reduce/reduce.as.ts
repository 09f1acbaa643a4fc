import {
  ELEMENT_F32,
  ELEMENT_I32,
  ElementType,
  MEASURE_COUNT,
  MEASURE_MIN,
  MEASURE_SUM,
  Measure,
} from '../../../generated/abi.as';
import { elementsOf, highPair, keysOf, unsetFlags } from '../../../kernel-kit/array/elements.as';

/** Writes a float64. There must be at least one element. */
export function measureElements(total: usize, elements: usize, count: i32, type: ElementType, measure: Measure): void {
  const end = elements + 4 * count;
  const isExtreme = measure != MEASURE_SUM && measure != MEASURE_COUNT;
  // The last vector is filled up with elements that change nothing.
  v128.store(end, i32x4.splat(isExtreme ? load<i32>(elements) : 0));
  if (isExtreme) store<f64>(total, extreme(elements, end, type, measure == MEASURE_MIN));
  else if (measure == MEASURE_COUNT) store<f64>(total, countSet(elements, end, type));
  else store<f64>(total, type == ELEMENT_F32 ? sumFloats(elements, end) : sumWords(elements, end));
}

function sumFloats(start: usize, end: usize): f64 {
  let low = f64x2.splat(0);
  let high = low;
  for (let at = start; at < end; at += 16) {
    const values = v128.load(at);
    low = f64x2.add(low, f64x2.promote_low_f32x4(values));
    high = f64x2.add(high, f64x2.promote_low_f32x4(highPair(values)));
  }
  const sums = f64x2.add(low, high);
  return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
}

function sumWords(start: usize, end: usize): f64 {
  let sums = i32x4.splat(0);
  for (let at = start; at < end; at += 16) sums = i32x4.add(sums, v128.load(at));
  return sumLanes(sums);
}

function countSet(start: usize, end: usize, type: i32): f64 {
  let counts = i32x4.splat(0);
  for (let at = start; at < end; at += 16) counts = i32x4.sub(counts, v128.not(unsetFlags(v128.load(at), type)));
  return sumLanes(counts);
}

function sumLanes(words: v128): i32 {
  const pairs = i32x4.add(words, highPair(words));
  return i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1);
}

/** Finds both ends by their keys, since a NaN, which has the last key, is the minimum too. */
function extreme(start: usize, end: usize, type: i32, wantsLeast: bool): f64 {
  let least = i32x4.splat(-1);
  let most = i32x4.splat(0);
  for (let at = start; at < end; at += 16) {
    const keys = keysOf(v128.load(at), type);
    least = i32x4.min_u(least, keys);
    most = i32x4.max_u(most, keys);
  }
  const largest = numberOf(largestLane(most), type);
  return wantsLeast && !F64.isNaN(largest) ? numberOf(~largestLane(v128.not(least)), type) : largest;
}

function largestLane(words: v128): u32 {
  const pairs = i32x4.max_u(words, highPair(words));
  return max(<u32>i32x4.extract_lane(pairs, 0), <u32>i32x4.extract_lane(pairs, 1));
}

function numberOf(key: u32, type: i32): f64 {
  const bits = i32x4.extract_lane(elementsOf(i32x4.splat(key), type), 0);
  if (type == ELEMENT_F32) return reinterpret<f32>(bits);
  const unsigned = <u32>bits;
  return type == ELEMENT_I32 ? <f64>bits : <f64>unsigned;
}
