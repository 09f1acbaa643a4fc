// The sRGB transfer function, as in srgb.wgsl, on each lane.

import { power } from '../math/power.as';
import { addProduct } from '../math/vectors.as';

export function toLinear(encoded: v128): v128 {
  const base = addProduct(f32x4.splat(0.055 / 1.055), encoded, f32x4.splat(1 / 1.055));
  const straight = f32x4.mul(encoded, f32x4.splat(1 / 12.92));
  return v128.bitselect(straight, power(base, f32x4.splat(2.4)), f32x4.le(encoded, f32x4.splat(0.04045)));
}

export function toEncoded(light: v128): v128 {
  const curved = addProduct(f32x4.splat(-0.055), power(light, f32x4.splat(1 / 2.4)), f32x4.splat(1.055));
  return v128.bitselect(f32x4.mul(light, f32x4.splat(12.92)), curved, f32x4.le(light, f32x4.splat(0.0031308)));
}
