import { View } from '../../../cpu/tasks/view.as';
import { loadRow, PIXEL } from '../../../kernel-kit/image/rows.as';
import { splatAlpha, withAlphaOf } from '../../../kernel-kit/math/vectors.as';

/** A row is read from each end, so many pixels at a time, until one differs. */
const CHUNK = 64;
const COLORS = memory.data(CHUNK * PIXEL + 64, 16);

/** See content-bounds.wgsl. */
export function contentBounds(edges: usize, source: View, background: View, tolerance: f32): void {
  loadRow(background, 0, 0, 1, COLORS);
  const plain = weighted(v128.load(COLORS));
  const end = source.x + source.width;
  for (let y = source.y; y < source.y + source.height; y++) {
    let left = source.x;
    let found: u64 = 0;
    for (; left < end; left += CHUNK) {
      found = differing(source, left, y, plain, tolerance);
      if (found != 0) break;
    }
    if (found == 0) continue;
    const first = left + <i32>ctz(found);
    let right = left + ((end - 1 - left) / CHUNK) * CHUNK;
    for (; ; right -= CHUNK) {
      found = differing(source, right, y, plain, tolerance);
      if (found != 0) break;
    }
    v128.store(edges, i32x4.max_u(v128.load(edges), i32x4(~first, ~y, right + CHUNK - <i32>clz(found), y + 1)));
  }
}

/** A bit for each pixel of the chunk that starts at `x`. */
function differing(source: View, x: i32, y: i32, plain: v128, tolerance: f32): u64 {
  const count = min(CHUNK, source.x + source.width - x);
  loadRow(source, x, y, count, COLORS);
  let bits: u64 = 0;
  for (let i = 0; i < count; i++) {
    const gap = f32x4.abs(f32x4.sub(weighted(v128.load(COLORS + i * PIXEL)), plain));
    bits |= (<u64>v128.any_true(f32x4.gt(gap, f32x4.splat(tolerance)))) << i;
  }
  return bits;
}

function weighted(color: v128): v128 {
  return withAlphaOf(f32x4.mul(color, splatAlpha(color)), color);
}
