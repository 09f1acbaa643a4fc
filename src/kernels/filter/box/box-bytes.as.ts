import { View } from '../../../cpu/tasks/view.as';
import { asIntegers } from '../../../kernel-kit/color/channels.as';
import { PIXEL } from '../../../kernel-kit/image/rows.as';
import { lastOf, slideFour, sumOfWords } from './sliding.as';

/** `boxMean` for opaque u8, with exact sums of levels. `columns` has a sum for each sample of a source row, and some more. */
export function boxMeanBytes(result: View, source: View, radius: i32, columns: usize, zeros: usize): void {
  const side = 2 * radius + 1;
  const samples = source.width * source.channels;
  memory.fill(columns, 0, 4 * (samples + 16));
  memory.fill(zeros, 0, samples);
  for (let i = 0; i < source.height; i++) {
    const entering = source.data + i * source.pitch;
    moveDown(columns, entering, i < side ? zeros : entering - side * source.pitch, samples);
    if (i < 2 * radius) continue;
    const row = result.at(result.x, result.y + i - 2 * radius);
    if (source.channels == 1) slideGrays(row, columns, result.width, side);
    else slideAcross(row, columns, result.width, side);
  }
}

function moveDown(columns: usize, entering: usize, leaving: usize, samples: i32): void {
  for (let offset = 0, at = columns; offset < samples; offset += 8, at += 32) {
    const change = i16x8.sub(v128.load8x8_u(entering + offset), v128.load8x8_u(leaving + offset));
    v128.store(at, i32x4.add(v128.load(at), i32x4.extend_low_i16x8_s(change)));
    v128.store(at, i32x4.add(v128.load(at, 16), i32x4.extend_high_i16x8_s(change)), 16);
  }
}

function slideGrays(row: usize, columns: usize, count: i32, side: i32): void {
  const share = f32x4.splat(1 / <f32>(side * side));
  let carried = sumOfWords(columns, side - 1);
  for (let x = 0; x < count; x += 4) {
    const leaving = v128.load(columns + 4 * x);
    const after = inline.always(slideFour(carried, v128.load(columns + 4 * (x + side - 1)), leaving));
    carried = lastOf(after);
    const levels = inline.always(levelOf(i32x4.add(after, leaving), share));
    const halves = i16x8.narrow_i32x4_s(levels, levels);
    v128.store32_lane(row + x, i8x16.narrow_i16x8_u(halves, halves), 0);
  }
}

function slideAcross(row: usize, columns: usize, count: i32, side: i32): void {
  const area = side * side;
  const share = f32x4.splat(1 / <f32>area);
  let leaving = columns;
  let entering = columns;
  let sum = i32x4.splat(0);
  for (; entering < columns + (side - 1) * PIXEL; entering += PIXEL) sum = i32x4.add(sum, v128.load(entering));
  for (let to = row; to < row + 4 * count; to += 16, entering += 4 * PIXEL, leaving += 4 * PIXEL) {
    const a = i32x4.add(sum, v128.load(entering));
    const b = i32x4.add(a, i32x4.sub(v128.load(entering, 16), v128.load(leaving)));
    const c = i32x4.add(b, i32x4.sub(v128.load(entering, 32), v128.load(leaving, 16)));
    const d = i32x4.add(c, i32x4.sub(v128.load(entering, 48), v128.load(leaving, 32)));
    sum = i32x4.sub(d, v128.load(leaving, 48));
    const left = i16x8.narrow_i32x4_s(inline.always(levelOf(a, share)), inline.always(levelOf(b, share)));
    const right = i16x8.narrow_i32x4_s(inline.always(levelOf(c, share)), inline.always(levelOf(d, share)));
    v128.store(to, i8x16.narrow_i16x8_u(left, right));
  }
}

/** A window's area is odd, so no mean is a tie, and rounding to the nearest will do. */
function levelOf(sum: v128, share: v128): v128 {
  return inline.always(asIntegers(f32x4.mul(f32x4.convert_i32x4_s(sum), share)));
}
