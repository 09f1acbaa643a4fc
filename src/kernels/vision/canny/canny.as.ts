// A row of gradients has two planes of `pitch` bytes: pairs of i16, the slopes across and down; and i32 magnitudes.
import { View } from '../../../cpu/tasks/view.as';
import { EDGE_BIT, STRONG_EDGE_BIT, TAN_EIGHTH_PI } from '../../../generated/abi.as';

/** `ring` has room for three rows of gradients. The width and the height are the whole image's. */
export function thinEdges(
  result: View,
  source: View,
  isL2: bool,
  low: i32,
  high: i32,
  width: i32,
  height: i32,
  ring: usize,
  pitch: i32,
): void {
  for (let i = 0; i < result.height + 2; i++) {
    const y = result.y + i - 1;
    const below = ring + (i % 3) * 2 * pitch;
    findGradients(source.at(source.x, y), source.pitch, result.width + 2, isL2, below, below + pitch);
    // Outside the image there is no gradient.
    if (y < 0 || y == height) memory.fill(below + pitch, 0, pitch);
    if (result.x == 0) store<i32>(below + pitch, 0);
    if (result.x + result.width == width) store<i32>(below + pitch + 4 * (result.width + 1), 0);
    if (i < 2) continue;
    const above = ring + ((i - 2) % 3) * 2 * pitch + pitch;
    const slopes = ring + ((i - 1) % 3) * 2 * pitch;
    markRow(result.at(result.x, y - 1), result.width, slopes, above, slopes + pitch, below + pitch, low, high);
  }
}

function findGradients(from: usize, pitch: i32, count: i32, isL2: bool, slopes: usize, magnitudes: usize): void {
  for (let x = 0; x < count; x += 8, from += 8, slopes += 32, magnitudes += 32) {
    const falling = i16x8.sub(v128.load8x8_u(from + pitch, 2), v128.load8x8_u(from - pitch));
    const rising = i16x8.sub(v128.load8x8_u(from - pitch, 2), v128.load8x8_u(from + pitch));
    const sideways = i16x8.sub(v128.load8x8_u(from, 2), v128.load8x8_u(from));
    const upright = i16x8.sub(v128.load8x8_u(from + pitch, 1), v128.load8x8_u(from - pitch, 1));
    const across = i16x8.add(i16x8.add(falling, rising), i16x8.add(sideways, sideways));
    const down = i16x8.add(i16x8.sub(falling, rising), i16x8.add(upright, upright));
    const left = v128.shuffle<i16>(across, down, 0, 8, 1, 9, 2, 10, 3, 11);
    const right = v128.shuffle<i16>(across, down, 4, 12, 5, 13, 6, 14, 7, 15);
    v128.store(slopes, left);
    v128.store(slopes, right, 16);
    if (isL2) {
      v128.store(magnitudes, i32x4.dot_i16x8_s(left, left));
      v128.store(magnitudes, i32x4.dot_i16x8_s(right, right), 16);
    } else {
      const sums = i16x8.add(i16x8.abs(across), i16x8.abs(down));
      v128.store(magnitudes, i32x4.extend_low_i16x8_u(sums));
      v128.store(magnitudes, i32x4.extend_high_i16x8_u(sums), 16);
    }
  }
}

/** `above`, `own` and `below` are rows of magnitudes. */
function markRow(
  to: usize,
  count: i32,
  slopes: usize,
  above: usize,
  own: usize,
  below: usize,
  low: i32,
  high: i32,
): void {
  const lows = i32x4.splat(low);
  const highs = i32x4.splat(high);
  const ones = i32x4.splat(1);
  const turn = i32x4.splat((1 << 31) | TAN_EIGHTH_PI);
  const weak = i32x4.splat(1 << EDGE_BIT);
  const strong = i32x4.splat(1 << STRONG_EDGE_BIT);
  // Flat stretches are skipped 16 pixels at a time. With fewer, the branch is too hard to predict.
  for (let first = 0; first < 4 * count; first += 64) {
    const left = i32x4.max_s(v128.load(own + first, 4), v128.load(own + first, 20));
    const right = i32x4.max_s(v128.load(own + first, 36), v128.load(own + first, 52));
    if (!v128.any_true(i32x4.gt_s(i32x4.max_s(left, right), lows))) {
      v128.store(to, i32x4.splat(0));
      to += 16;
      continue;
    }
    for (let at = first; at < first + 64; at += 16, to += 4) {
      const magnitude = v128.load(own + at, 4);
      const across = i32x4.max_s(v128.load(own + at), i32x4.sub(v128.load(own + at, 8), ones));
      const down = i32x4.max_s(v128.load(above + at, 4), i32x4.sub(v128.load(below + at, 4), ones));
      const falling = i32x4.max_s(v128.load(above + at), v128.load(below + at, 8));
      const rising = i32x4.max_s(v128.load(above + at, 8), v128.load(below + at));
      const slope = v128.load(slopes + at, 4);
      const sizes = i16x8.abs(slope);
      // |across| × tan(π / 8) − |down|, in units of 2^−15.
      const flat = i32x4.dot_i16x8_s(sizes, turn);
      const isRising = i32x4.shr_s(v128.xor(slope, i32x4.shl(slope, 16)), 31);
      const isDown = i32x4.shr_s(i32x4.add(flat, i32x4.shl(sizes, 16)), 31);
      const steeper = v128.bitselect(down, v128.bitselect(rising, falling, isRising), isDown);
      const rival = v128.bitselect(across, steeper, i32x4.ge_s(flat, ones));
      const mark = v128.or(weak, v128.and(strong, i32x4.gt_s(magnitude, highs)));
      const marks = v128.and(mark, i32x4.gt_s(magnitude, i32x4.max_s(rival, lows)));
      const halves = i16x8.narrow_i32x4_s(marks, marks);
      v128.store32_lane(to, i8x16.narrow_i16x8_u(halves, halves), 0);
    }
  }
}
