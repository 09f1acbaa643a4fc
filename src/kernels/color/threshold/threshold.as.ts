import { lumaOf } from '../../../kernel-kit/color/luma.as';
import { BLUE, GREEN, RED } from '../../../kernel-kit/image/span.as';

export function threshold(_x: i32, _y: i32, count: i32, span: usize, bar: f32): void {
  for (let at = span; at < span + 4 * count; at += 16) {
    const luma = inline.always(lumaOf(v128.load(at, RED), v128.load(at, GREEN), v128.load(at, BLUE)));
    const level = v128.and(f32x4.gt(luma, f32x4.splat(bar)), f32x4.splat(1));
    v128.store(at, level, RED);
    v128.store(at, level, GREEN);
    v128.store(at, level, BLUE);
  }
}
