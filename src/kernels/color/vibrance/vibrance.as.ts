import { chromaOf } from '../../../kernel-kit/color/channels.as';
import { lumaOf } from '../../../kernel-kit/color/luma.as';
import { BLUE, GREEN, RED } from '../../../kernel-kit/image/span.as';
import { addProduct, clampUnit } from '../../../kernel-kit/math/vectors.as';

export function vibrance(_x: i32, _y: i32, count: i32, span: usize, amount: f32): void {
  for (let at = span; at < span + count * 4; at += 16) {
    const red = v128.load(at, RED);
    const green = v128.load(at, GREEN);
    const blue = v128.load(at, BLUE);
    const chroma = chromaOf(red, green, blue);
    const boost = f32x4.mul(f32x4.splat(amount), clampUnit(f32x4.sub(f32x4.splat(1), chroma)));
    const luma = lumaOf(red, green, blue);
    v128.store(at, addProduct(red, f32x4.sub(red, luma), boost), RED);
    v128.store(at, addProduct(green, f32x4.sub(green, luma), boost), GREEN);
    v128.store(at, addProduct(blue, f32x4.sub(blue, luma), boost), BLUE);
  }
}
