import { View } from '../../../cpu/tasks/view.as';
import {
  COMBINE_ADD,
  COMBINE_DIFFERENCE,
  COMBINE_DIVIDE,
  COMBINE_MIN,
  COMBINE_MULTIPLY,
  COMBINE_SUBTRACT,
} from '../../../generated/abi.as';
import { BLUE, GREEN, loadSpan, RED, SPARE_SPAN } from '../../../kernel-kit/image/span.as';

export function combineColors(x: i32, y: i32, count: i32, span: usize, other: View, mode: i32): void {
  loadSpan(x, y, count, SPARE_SPAN, other);
  for (let plane = RED; plane <= BLUE; plane += GREEN - RED) {
    for (let offset = plane; offset < plane + count * 4; offset += 16) {
      v128.store(span + offset, combined(v128.load(span + offset), v128.load(SPARE_SPAN + offset), mode));
    }
  }
}

function combined(a: v128, b: v128, mode: i32): v128 {
  if (mode == COMBINE_ADD) return f32x4.add(a, b);
  if (mode == COMBINE_SUBTRACT) return f32x4.sub(a, b);
  if (mode == COMBINE_MULTIPLY) return f32x4.mul(a, b);
  if (mode == COMBINE_DIVIDE) return v128.and(f32x4.div(a, b), f32x4.ne(b, f32x4.splat(0)));
  if (mode == COMBINE_DIFFERENCE) return f32x4.abs(f32x4.sub(a, b));
  return mode == COMBINE_MIN ? f32x4.pmin(a, b) : f32x4.pmax(a, b);
}

/** For the modes that neither multiply nor divide, on three images of RGBA bytes. */
export function combineBytes(result: View, source: View, other: View, mode: i32): void {
  const colors = i32x4.splat(0xffffff);
  for (let y = result.y; y < result.y + result.height; y++) {
    const to = result.at(result.x, y);
    const first = source.at(result.x, y);
    const second = other.at(result.x, y);
    for (let offset = 0; offset < 4 * result.width; offset += 16) {
      const a = v128.load(first + offset);
      v128.store(to + offset, v128.bitselect(combinedBytes(a, v128.load(second + offset), mode), a, colors));
    }
  }
}

function combinedBytes(a: v128, b: v128, mode: i32): v128 {
  if (mode == COMBINE_ADD) return i8x16.add_sat_u(a, b);
  if (mode == COMBINE_SUBTRACT) return i8x16.sub_sat_u(a, b);
  if (mode == COMBINE_DIFFERENCE) return v128.or(i8x16.sub_sat_u(a, b), i8x16.sub_sat_u(b, a));
  return mode == COMBINE_MIN ? i8x16.min_u(a, b) : i8x16.max_u(a, b);
}
