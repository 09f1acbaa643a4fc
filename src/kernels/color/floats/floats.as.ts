import { grayOf } from '../../../kernel-kit/color/luma.as';
import { ALPHA, BLUE, GREEN, RED } from '../../../kernel-kit/image/span.as';

export function finiteFloats(_x: i32, _y: i32, count: i32, span: usize, ofLuma: i32): void {
  for (let at = span; at < span + 4 * count; at += 16) {
    const red = finite(v128.load(at, RED));
    const green = finite(v128.load(at, GREEN));
    const blue = finite(v128.load(at, BLUE));
    const luma = inline.always(grayOf(red, green, blue));
    v128.store(at, ofLuma ? luma : red, RED);
    v128.store(at, ofLuma ? luma : green, GREEN);
    v128.store(at, ofLuma ? luma : blue, BLUE);
    v128.store(at, f32x4.splat(1), ALPHA);
  }
}

function finite(values: v128): v128 {
  return v128.and(values, f32x4.eq(f32x4.sub(values, values), f32x4.splat(0)));
}
