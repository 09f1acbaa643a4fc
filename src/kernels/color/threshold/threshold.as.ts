import { lumaOf } from '../../../kernel-kit/color/luma.as';
import { BLUE, GREEN, RED } from '../../../kernel-kit/image/span.as';

export function threshold(_x: i32, _y: i32, count: i32, span: usize, bar: f32): void {
  for (let at = span; at < span + count * 4; at += 16) {
    const luma = lumaOf(v128.load(at, RED), v128.load(at, GREEN), v128.load(at, BLUE));
    storeWhiteWhere(at, f32x4.gt(luma, f32x4.splat(bar)));
  }
}

export function storeWhiteWhere(at: usize, isWhite: v128): void {
  const value = v128.and(isWhite, f32x4.splat(1));
  v128.store(at, value, RED);
  v128.store(at, value, GREEN);
  v128.store(at, value, BLUE);
}
