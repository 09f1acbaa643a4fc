import { View } from '../../../cpu/tasks/view.as';
import { GAUSSIAN_WEIGHT_BITS, LANES_PITCH } from '../../../generated/abi.as';
import {
  addHigh,
  addLow,
  blockWidth,
  joinSums,
  laneBytes,
  loadLanes,
  storeLanes,
} from '../../../kernel-kit/image/lanes.as';

/** The bits below a whole level that are kept between the axes: the sum of two such values just fits a lane. */
const KEPT_BITS = 6;

/** `gaussian` for opaque u8. `scratch` has two rows of lanes more than the source. */
export function gaussianBytes(result: View, source: View, weights: usize, radius: i32, scratch: usize): void {
  const block = blockWidth(source);
  const pixel = laneBytes(source);
  // The zero that pads the last pair of weights falls on the rows just outside the window, so these two lie there.
  const blurred = scratch;
  const rows = blurred + LANES_PITCH;
  const columns = rows + source.height * LANES_PITCH;
  for (let x = result.x; x < result.x + result.width; x += block) {
    const count = min(block, result.x + result.width - x);
    const wider = count + 2 * radius;
    for (let i = 0; i < source.height; i++) {
      loadLanes(source, x - radius, source.y + i, wider, rows + i * LANES_PITCH);
      if (i < 2 * radius) continue;
      // Inlining makes constants of the strides and shifts.
      inline.always(
        blurLine(
          columns,
          rows + (i - radius) * LANES_PITCH,
          wider * pixel,
          LANES_PITCH,
          weights,
          radius,
          GAUSSIAN_WEIGHT_BITS - KEPT_BITS,
        ),
      );
      const shift = GAUSSIAN_WEIGHT_BITS + KEPT_BITS;
      if (pixel == 2) inline.always(blurLine(blurred, columns + radius * 2, count * 2, 2, weights, radius, shift));
      else inline.always(blurLine(blurred, columns + radius * 6, count * 6, 6, weights, radius, shift));
      storeLanes(result, x, result.y + i - 2 * radius, count, blurred);
    }
  }
}

/** Taps lie `stride` apart. Those at equal distances are added first, and the middle one to itself. */
function blurLine(to: usize, from: usize, bytes: i32, stride: i32, weights: usize, radius: i32, shift: i32): void {
  const half = i32x4.splat(1 << (shift - 1));
  const lastWeight = weights + 2 * radius;
  // Two vectors at a time: with three, the sums no longer fit in registers.
  for (let at = 0; at < bytes; at += 32) {
    let a = half;
    let b = half;
    let c = half;
    let d = half;
    let before = from + at - stride;
    let after = from + at;
    let weight = weights;
    do {
      const both = v128.load32_splat(weight);
      let near = i16x8.add(v128.load(before + stride), v128.load(after));
      let far = i16x8.add(v128.load(before), v128.load(after + stride));
      a = addLow(a, near, far, both);
      b = addHigh(b, near, far, both);
      near = i16x8.add(v128.load(before + stride, 16), v128.load(after, 16));
      far = i16x8.add(v128.load(before, 16), v128.load(after + stride, 16));
      c = addLow(c, near, far, both);
      d = addHigh(d, near, far, both);
      before -= 2 * stride;
      after += 2 * stride;
      weight += 4;
    } while (weight <= lastWeight);
    v128.store(to + at, joinSums(a, b, shift));
    v128.store(to + at, joinSums(c, d, shift), 16);
  }
}
