// `span` holds the surroundings, and `own` is a spare span for the original's pixels.

import { View } from '../../../cpu/tasks/view.as';
import { lumaOf } from '../../../kernel-kit/color/luma.as';
import { loadSpan } from '../../../kernel-kit/fusion/run.as';
import { ALPHA, BLUE, GREEN, RED } from '../../../kernel-kit/image/span.as';
import { addProduct } from '../../../kernel-kit/math/vectors.as';

export function unsharp(x: i32, y: i32, count: i32, span: usize, original: View, own: usize, amount: f32): void {
  loadSpan(x, y, count, own, original);
  const strength = f32x4.splat(amount);
  for (let plane = RED; plane <= BLUE; plane += GREEN - RED) {
    for (let at = plane; at < plane + 4 * count; at += 16) {
      const color = v128.load(own + at);
      v128.store(span + at, addProduct(color, strength, f32x4.sub(color, v128.load(span + at))));
    }
  }
  memory.copy(span + ALPHA, own + ALPHA, 4 * count);
}

export function aboveMean(x: i32, y: i32, count: i32, span: usize, original: View, own: usize, offset: f32): void {
  loadSpan(x, y, count, own, original);
  for (let at = 0; at < 4 * count; at += 16) {
    const mean = f32x4.mul(v128.load(span + at, RED), v128.load(span + at, ALPHA));
    const isAbove = f32x4.gt(f32x4.sub(lumaAt(own + at), mean), f32x4.splat(-offset));
    storeGray(span + at, v128.and(isAbove, f32x4.splat(1)), v128.load(own + at, ALPHA));
  }
}

export function lumaPlane(_x: i32, _y: i32, count: i32, span: usize): void {
  for (let at = span; at < span + 4 * count; at += 16) storeGray(at, lumaAt(at), f32x4.splat(1));
}

function lumaAt(at: usize): v128 {
  return lumaOf(v128.load(at, RED), v128.load(at, GREEN), v128.load(at, BLUE));
}

function storeGray(at: usize, level: v128, alpha: v128): void {
  v128.store(at, level, RED);
  v128.store(at, level, GREEN);
  v128.store(at, level, BLUE);
  v128.store(at, alpha, ALPHA);
}
