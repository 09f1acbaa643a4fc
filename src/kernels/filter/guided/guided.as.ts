import { View } from '../../../cpu/tasks/view.as';
import { COMBINE_ADD, COMBINE_MULTIPLY, SPAN_BYTES } from '../../../generated/abi.as';
import { ALPHA, GREEN, loadSpan, SPARE_SPAN } from '../../../kernel-kit/image/span.as';
import { combineColors } from '../../arithmetic/combine/combine.as';

const PRODUCTS = memory.data(SPAN_BYTES + 64, 16);

export function subtractProduct(x: i32, y: i32, count: i32, span: usize, first: View, second: View): void {
  loadSpan(x, y, count, PRODUCTS, first);
  combineColors(x, y, count, PRODUCTS, second, COMBINE_MULTIPLY);
  for (let at = 0; at < 4 * count; at += 16) {
    for (let offset = at; offset < ALPHA; offset += GREEN) {
      v128.store(span + offset, f32x4.sub(v128.load(span + offset), v128.load(PRODUCTS + offset)));
    }
    v128.store(span + at, f32x4.splat(1), ALPHA);
  }
}

export function guidedSlope(x: i32, y: i32, count: i32, span: usize, variance: View, epsilon: f32): void {
  loadSpan(x, y, count, SPARE_SPAN, variance);
  for (let at = 0; at < 4 * count; at += 16) {
    const divisor = f32x4.add(f32x4.pmax(f32x4.splat(0), v128.load(SPARE_SPAN + at)), f32x4.splat(epsilon));
    for (let offset = at; offset < ALPHA; offset += GREEN) {
      v128.store(span + offset, f32x4.div(v128.load(span + offset), divisor));
    }
  }
}

export function ownSlope(_x: i32, _y: i32, count: i32, span: usize, epsilon: f32): void {
  for (let at = 0; at < 4 * count; at += 16) {
    for (let offset = at; offset < ALPHA; offset += GREEN) {
      const variance = f32x4.pmax(f32x4.splat(0), v128.load(span + offset));
      v128.store(span + offset, f32x4.div(variance, f32x4.add(variance, f32x4.splat(epsilon))));
    }
  }
}

export function guidedFit(x: i32, y: i32, count: i32, span: usize, slope: View, guide: View, intercept: View): void {
  loadSpan(x, y, count, PRODUCTS, slope);
  for (let plane = 0; plane < ALPHA; plane += GREEN) memory.copy(span + plane, PRODUCTS + plane, 4 * count);
  combineColors(x, y, count, span, guide, COMBINE_MULTIPLY);
  combineColors(x, y, count, span, intercept, COMBINE_ADD);
}
