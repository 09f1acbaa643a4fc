import { addProduct } from './vectors.as';

const MANTISSA_BITS = 23;
const BITS_OF_ROOT_HALF = 0x3f3504f3;

/** To about one part in a million. A base that is not above 0 gives 0. */
export function power(base: v128, exponent: v128): v128 {
  return v128.and(exp2(f32x4.mul(log2(base), exponent)), f32x4.gt(base, f32x4.splat(0)));
}

/** Splits off a power of two that leaves m near 1, where the series of 2 atanh((m − 1) / (m + 1)) = ln m is short. */
export function log2(value: v128): v128 {
  const whole = i32x4.shr_s(i32x4.sub(value, i32x4.splat(BITS_OF_ROOT_HALF)), MANTISSA_BITS);
  const mantissa = i32x4.sub(value, i32x4.shl(whole, MANTISSA_BITS));
  const ratio = f32x4.div(f32x4.sub(mantissa, f32x4.splat(1)), f32x4.add(mantissa, f32x4.splat(1)));
  const square = f32x4.mul(ratio, ratio);
  let series = addProduct(f32x4.splat(<f32>(2 / Math.LN2 / 5)), square, f32x4.splat(<f32>(2 / Math.LN2 / 7)));
  series = addProduct(f32x4.splat(<f32>(2 / Math.LN2 / 3)), square, series);
  series = addProduct(f32x4.splat(<f32>(2 / Math.LN2)), square, series);
  return addProduct(f32x4.convert_i32x4_s(whole), ratio, series);
}

/** The whole part goes into the exponent's bits, and the rest through Taylor's series. */
export function exp2(exponent: v128): v128 {
  const bounded = f32x4.pmin(f32x4.pmax(f32x4.splat(-125), exponent), f32x4.splat(127));
  // Adding 1.5 × 2^23 rounds to a whole number, and leaves it in the low bits.
  const shifted = f32x4.add(bounded, f32x4.splat(12582912));
  const rest = f32x4.mul(f32x4.sub(bounded, f32x4.sub(shifted, f32x4.splat(12582912))), f32x4.splat(<f32>Math.LN2));
  let series = addProduct(f32x4.splat(1.0 / 120), rest, f32x4.splat(1.0 / 720));
  series = addProduct(f32x4.splat(1.0 / 24), rest, series);
  series = addProduct(f32x4.splat(1.0 / 6), rest, series);
  series = addProduct(f32x4.splat(0.5), rest, series);
  series = addProduct(f32x4.splat(1), rest, series);
  return i32x4.add(addProduct(f32x4.splat(1), rest, series), i32x4.shl(shifted, MANTISSA_BITS));
}
