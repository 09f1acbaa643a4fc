import { addProduct } from '../math/vectors.as';

/** Of four pixels, each channel in a vector of its own. */
export function lumaOf(red: v128, green: v128, blue: v128): v128 {
  const redGreen = addProduct(f32x4.mul(red, f32x4.splat(0.299)), green, f32x4.splat(0.587));
  return addProduct(redGreen, blue, f32x4.splat(0.114));
}
