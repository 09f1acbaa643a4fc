import { View } from '../../../cpu/tasks/view.as';
import { LANES_PITCH } from '../../../generated/abi.as';
import {
  addHigh,
  addLow,
  blockWidth,
  joinSums,
  laneBytes,
  loadLanes,
  OCTET,
  storeLanes,
} from '../../../kernel-kit/image/lanes.as';

/**
 * `stencil` for opaque u8. Each of the `pairs` of taps has its two `places` in a window of lanes, and its two whole
 * `weights`. Sums begin at `start`, and lose `shift` bits. `scratch` has one row of lanes more than the source.
 */
export function stencilBytes(
  result: View,
  source: View,
  places: usize,
  weights: usize,
  pairs: i32,
  start: i32,
  shift: i32,
  scratch: usize,
): void {
  const block = blockWidth(source);
  const rows = scratch + LANES_PITCH;
  const moreColumns = source.width - result.width;
  const moreRows = source.height - result.height;
  for (let x = result.x; x < result.x + result.width; x += block) {
    const count = min(block, result.x + result.width - x);
    for (let i = 0; i < source.height; i++) {
      loadLanes(source, x - moreColumns / 2, source.y + i, count + moreColumns, rows + i * LANES_PITCH);
      const top = i - moreRows;
      if (top < 0) continue;
      weighTaps(scratch, rows + top * LANES_PITCH, count * laneBytes(source), places, weights, pairs, start, shift);
      storeLanes(result, x, result.y + top, count, scratch);
    }
  }
}

function weighTaps(
  to: usize,
  window: usize,
  bytes: i32,
  places: usize,
  weights: usize,
  pairs: i32,
  start: i32,
  shift: i32,
): void {
  const starts = i32x4.splat(start);
  for (let at = 0; at < bytes; at += OCTET) {
    let a = starts;
    let b = starts;
    let c = starts;
    let d = starts;
    let e = starts;
    let f = starts;
    let pair = 0;
    do {
      const both = v128.load32_splat(weights + 4 * pair);
      const first = window + at + load<i32>(places + 8 * pair);
      const second = window + at + load<i32>(places + 8 * pair, 4);
      let one = v128.load(first);
      let other = v128.load(second);
      a = addLow(a, one, other, both);
      b = addHigh(b, one, other, both);
      one = v128.load(first, 16);
      other = v128.load(second, 16);
      c = addLow(c, one, other, both);
      d = addHigh(d, one, other, both);
      one = v128.load(first, 32);
      other = v128.load(second, 32);
      e = addLow(e, one, other, both);
      f = addHigh(f, one, other, both);
    } while (++pair < pairs);
    v128.store(to + at, joinSums(a, b, shift));
    v128.store(to + at, joinSums(c, d, shift), 16);
    v128.store(to + at, joinSums(e, f, shift), 32);
  }
}
