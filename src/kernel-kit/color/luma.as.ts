import { addProduct } from '../math/vectors.as';

/** Of four pixels, each channel in a vector of its own. */
export function lumaOf(red: v128, green: v128, blue: v128): v128 {
  const redGreen = addProduct(f32x4.mul(red, f32x4.splat(0.299)), green, f32x4.splat(0.587));
  return addProduct(redGreen, blue, f32x4.splat(0.114));
}

/** The same, but a grey keeps its value to the last bit. */
export function grayOf(red: v128, green: v128, blue: v128): v128 {
  return v128.bitselect(green, lumaOf(red, green, blue), v128.and(f32x4.eq(red, green), f32x4.eq(blue, green)));
}
