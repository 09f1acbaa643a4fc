import { View } from '../../../cpu/tasks/view.as';
import { addProduct } from '../../../kernel-kit/math/vectors.as';

/** As corners.wgsl, on grey floats. The ring has three rows of each product: xx, xy and yy. */
export function cornerStrengths(
  result: View,
  source: View,
  width: i32,
  height: i32,
  noise: f32,
  ring: usize,
  pitch: i32,
): void {
  for (let i = 0; i < result.height + 2; i++) {
    const y = result.y - 1 + i;
    const products = ring + (i % 3) * pitch;
    multiplyGradients(products, 3 * pitch, source, y, <u32>y < <u32>height ? 1 : -1);
    if (result.x == 0) negate(products + 3 * pitch);
    if (result.x + result.width == width) negate(products + 3 * pitch + 4 * (result.width + 1));
    if (i < 2) continue;

    const to = result.at(result.x, y - 1);
    // The rows go in order from the top, so that the sums do not depend on where the tile starts.
    const top = ring + ((i + 1) % 3) * pitch;
    const middle = ring + ((i + 2) % 3) * pitch;
    for (let product = 0; product < 9 * pitch; product += 3 * pitch) {
      for (let at = product; at < product + 4 * (result.width + 2); at += 16) {
        v128.store(
          top + at,
          f32x4.add(f32x4.add(v128.load(top + at), v128.load(middle + at)), v128.load(products + at)),
        );
      }
    }
    for (let at = 0; at < 4 * result.width; at += 16) {
      const xx = inline.always(sumOfThree(top + at));
      const xy = inline.always(sumOfThree(top + 3 * pitch + at));
      const yy = inline.always(sumOfThree(top + 6 * pitch + at));
      const trace = f32x4.add(xx, yy);
      const gap = f32x4.sub(xx, yy);
      const twice = f32x4.add(xy, xy);
      const least = f32x4.sub(trace, f32x4.sqrt(addProduct(f32x4.mul(gap, gap), twice, twice)));
      v128.store(to + at, v128.and(least, f32x4.gt(least, f32x4.mul(trace, f32x4.splat(noise)))));
    }
  }
}

function multiplyGradients(xx: usize, stride: i32, source: View, y: i32, sign: f32): void {
  const pitch = source.pitch;
  const signs = f32x4.splat(sign);
  const end = xx + 4 * (source.width - 2);
  for (let at = source.at(source.x + 1, y); xx < end; at += 16, xx += 16) {
    const falling = stepAcross(at, pitch + 4);
    const rising = stepAcross(at, 4 - pitch);
    const across = addProduct(f32x4.add(falling, rising), stepAcross(at, 4), f32x4.splat(2));
    const down = addProduct(f32x4.sub(falling, rising), stepAcross(at, pitch), f32x4.splat(2));
    v128.store(xx, f32x4.mul(across, across));
    v128.store(xx + stride, f32x4.mul(f32x4.mul(across, signs), down));
    v128.store(xx + 2 * stride, f32x4.mul(down, down));
  }
}

function stepAcross(at: usize, offset: i32): v128 {
  return f32x4.sub(v128.load(at + offset), v128.load(at - offset));
}

function sumOfThree(at: usize): v128 {
  return f32x4.add(f32x4.add(v128.load(at), v128.load(at, 4)), v128.load(at, 8));
}

function negate(at: usize): void {
  store<f32>(at, -load<f32>(at));
}
