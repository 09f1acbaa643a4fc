import { toEncoded, toLinear } from '../../../kernel-kit/color/srgb.as';
import { BLUE, GREEN, RED } from '../../../kernel-kit/image/span.as';
import { exp2, log2, power } from '../../../kernel-kit/math/power.as';
import { clampUnit } from '../../../kernel-kit/math/vectors.as';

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
  const blacks = f32x4.splat(black);
  const scales = f32x4.splat(scale);
  const leastBases = f32x4.splat(leastBase);
  const exponents = f32x4.splat(exponent);
  const none = f32x4.splat(f32.NEGATIVE_INFINITY);
  for (let plane = span; plane <= span + BLUE; plane += GREEN - RED) {
    const end = plane + count * 4;
    for (let at = plane; at < end; at += 16) {
      const base = f32x4.mul(f32x4.sub(v128.load(at), blacks), scales);
      v128.store(at, v128.and(base, f32x4.gt(base, leastBases)));
    }
    if (exponent == 1) continue;
    // A whole power is so long a chain that the processor could not overlap one with the next.
    for (let at = plane; at < end; at += 16) {
      const base = v128.load(at);
      const logarithm = f32x4.mul(inline.always(log2(base)), exponents);
      v128.store(at, v128.bitselect(logarithm, none, f32x4.gt(base, f32x4.splat(0))));
    }
    for (let at = plane; at < end; at += 16) {
      const logarithm = v128.load(at);
      v128.store(at, v128.and(inline.always(exp2(logarithm)), f32x4.gt(logarithm, none)));
    }
  }
}

/** Where a value is on sRGB's curve both before and after, the two powers cancel, and leave a straight line. */
export function scaleLight(_x: i32, _y: i32, count: i32, span: usize, gains: usize): void {
  const lift = f32x4.splat(0.055);
  for (let channel = 0; channel < 3; channel++) {
    const gain = v128.load32_splat(gains + 4 * channel);
    const slope = power(gain, f32x4.splat(1 / 2.4));
    const knee = toEncoded(f32x4.div(f32x4.splat(0.0031308), clampUnit(gain)));
    const plane = span + channel * (GREEN - RED);
    for (let at = plane; at < plane + count * 4; at += 16) {
      const color = v128.load(at);
      const isCurved = f32x4.gt(color, knee);
      let scaled = f32x4.sub(f32x4.mul(f32x4.add(color, lift), slope), lift);
      if (!i32x4.all_true(isCurved))
        scaled = v128.bitselect(scaled, toEncoded(f32x4.mul(toLinear(color), gain)), isCurved);
      v128.store(at, scaled);
    }
  }
}
