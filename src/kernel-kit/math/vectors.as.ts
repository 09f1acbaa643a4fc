/** `sum + a × b`. */
export function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

/** NaN becomes 0. */
export function clampUnit(values: v128): v128 {
  return f32x4.pmin(f32x4.pmax(f32x4.splat(0), values), f32x4.splat(1));
}

/** Rounds 0..1 to whole numbers from 0 to `top`, halves up. */
export function toWhole(values: v128, top: v128): v128 {
  // Adding 2^23 leaves a whole number in the low bits, and is far quicker than a saturating conversion.
  const whole = f32x4.floor(addProduct(f32x4.splat(0.5), clampUnit(values), top));
  return v128.and(f32x4.add(whole, f32x4.splat(8388608)), i32x4.splat(0xffff));
}

export function toUnit(levels: v128, scale: v128): v128 {
  return f32x4.mul(f32x4.convert_i32x4_s(levels), scale);
}

export function splatAlpha(color: v128): v128 {
  return v128.shuffle<f32>(color, color, 3, 3, 3, 3);
}

/** The colour channels of `color`, and the alpha of `other`. */
export function withAlphaOf(color: v128, other: v128): v128 {
  return v128.shuffle<f32>(color, other, 0, 1, 2, 7);
}

/** Of four vectors of four words: it turns four float pixels into four channels, say. */
export function transpose(from: usize, fromStride: usize, to: usize, toStride: usize): void {
  const a = v128.load(from);
  const b = v128.load(from + fromStride);
  const c = v128.load(from + 2 * fromStride);
  const d = v128.load(from + 3 * fromStride);
  const abLow = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
  const cdLow = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
  const abHigh = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
  const cdHigh = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
  v128.store(to, v128.shuffle<f32>(abLow, cdLow, 0, 1, 4, 5));
  v128.store(to + toStride, v128.shuffle<f32>(abLow, cdLow, 2, 3, 6, 7));
  v128.store(to + 2 * toStride, v128.shuffle<f32>(abHigh, cdHigh, 0, 1, 4, 5));
  v128.store(to + 3 * toStride, v128.shuffle<f32>(abHigh, cdHigh, 2, 3, 6, 7));
}
