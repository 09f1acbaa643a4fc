import { power } from '../shared/power.as';
import { BLUE, GREEN, RED } from '../shared/span.as';
import { toEncoded, toLinear } from '../shared/srgb.as';

export function powerCurve(
  _x: i32,
  _y: i32,
  count: i32,
  span: usize,
  black: f32,
  scale: f32,
  leastBase: f32,
  exponent: f32,
): void {
  for (let plane = span; plane <= span + BLUE; plane += GREEN - RED) {
    for (let at = plane; at < plane + count * 4; at += 16) {
      const base = f32x4.mul(f32x4.sub(v128.load(at), f32x4.splat(black)), f32x4.splat(scale));
      const raised = exponent == 1 ? base : power(base, f32x4.splat(exponent));
      v128.store(at, v128.and(raised, f32x4.gt(base, f32x4.splat(leastBase))));
    }
  }
}

export function scaleLight(_x: i32, _y: i32, count: i32, span: usize, gains: usize): void {
  for (let channel = 0; channel < 3; channel++) {
    const gain = v128.load32_splat(gains + 4 * channel);
    const plane = span + channel * (GREEN - RED);
    for (let at = plane; at < plane + count * 4; at += 16) {
      v128.store(at, toEncoded(f32x4.mul(toLinear(v128.load(at)), gain)));
    }
  }
}
