import { View } from '../../../cpu/tasks/view.as';
import { lumaOf } from '../../../kernel-kit/color/luma.as';
import { BLUE, GREEN, RED } from '../../../kernel-kit/image/span.as';

/** A plane is stored from red alone. */
export function lumaPlane(_x: i32, _y: i32, count: i32, span: usize): void {
  for (let at = span; at < span + 4 * count; at += 16) v128.store(at, lumaAt(at), RED);
}

/** `means` is a plane of floats. */
export function aboveMean(x: i32, y: i32, count: i32, span: usize, means: View, offset: f32): void {
  const row = means.at(x, y);
  for (let at = 0; at < 4 * count; at += 16) {
    const isAbove = f32x4.gt(f32x4.sub(lumaAt(span + at), v128.load(row + at)), f32x4.splat(-offset));
    const level = v128.and(isAbove, f32x4.splat(1));
    v128.store(span + at, level, RED);
    v128.store(span + at, level, GREEN);
    v128.store(span + at, level, BLUE);
  }
}

function lumaAt(at: usize): v128 {
  return lumaOf(v128.load(at, RED), v128.load(at, GREEN), v128.load(at, BLUE));
}
