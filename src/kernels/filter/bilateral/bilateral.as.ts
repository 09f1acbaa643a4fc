import { View } from '../../../cpu/tasks/view.as';
import { ALPHA, BLUE, GREEN, loadSpan, RED, storeSpan } from '../../../kernel-kit/image/span.as';
import { exp2 } from '../../../kernel-kit/math/power.as';
import { addProduct } from '../../../kernel-kit/math/vectors.as';

/** Weights stop at 2 to this power, so that their products are never subnormal, which is slow. */
const LEAST_EXPONENT: f32 = -60;

/** Works down blocks of columns, with the window's rows in a ring of spans. One more span takes the results. */
export function bilateral(
  result: View,
  source: View,
  radius: i32,
  colorFalloff: f32,
  spaceFalloff: f32,
  block: i32,
  ring: usize,
  pitch: i32,
): void {
  const side = 2 * radius + 1;
  const means = ring + side * pitch;
  for (let x = result.x; x < result.x + result.width; x += block) {
    const count = min(block, result.x + result.width - x);
    for (let i = 0; i < source.height; i++) {
      loadSpan(x - radius, source.y + i, count + 2 * radius, ring + (i % side) * pitch, source);
      const top = i - 2 * radius;
      if (top < 0) continue;
      for (let at = 0; at < 4 * count; at += 16) {
        meanOfDisc(means + at, ring + at + 4 * radius, pitch, top % side, radius, colorFalloff, spaceFalloff);
      }
      storeSpan(x, result.y + top, count, means, result);
    }
  }
}

/** Four pixels, as in bilateral.wgsl. `column` is their place in the ring's first row, and `top` the disc's top row. */
function meanOfDisc(
  to: usize,
  column: usize,
  pitch: i32,
  top: i32,
  radius: i32,
  colorFalloff: f32,
  spaceFalloff: f32,
): void {
  const side = 2 * radius + 1;
  const centre = column + ((top + radius) % side) * pitch;
  const centreRed = v128.load(centre, RED);
  const centreGreen = v128.load(centre, GREEN);
  const centreBlue = v128.load(centre, BLUE);
  const falloff = f32x4.splat(colorFalloff);
  let total = f32x4.splat(0);
  let redSum = total;
  let greenSum = total;
  let blueSum = total;
  for (let y = -radius, row = top; y <= radius; y++, row = row + 1 < side ? row + 1 : 0) {
    const spare = radius * radius - y * y;
    const reach = <i32>sqrt<f32>(<f32>spare);
    for (let x = -reach, at = column + row * pitch - 4 * reach; x <= reach; x++, at += 4) {
      const red = f32x4.sub(v128.load(at, RED), centreRed);
      const green = f32x4.sub(v128.load(at, GREEN), centreGreen);
      const blue = f32x4.sub(v128.load(at, BLUE), centreBlue);
      const distance = f32x4.add(f32x4.add(f32x4.abs(red), f32x4.abs(green)), f32x4.abs(blue));
      const squared = x * x + y * y;
      const exponent = addProduct(f32x4.splat(spaceFalloff * <f32>squared), f32x4.mul(distance, distance), falloff);
      const weight = inline.always(exp2(f32x4.pmax(f32x4.splat(LEAST_EXPONENT), exponent)));
      total = f32x4.add(total, weight);
      redSum = addProduct(redSum, red, weight);
      greenSum = addProduct(greenSum, green, weight);
      blueSum = addProduct(blueSum, blue, weight);
    }
  }
  v128.store(to, f32x4.add(centreRed, f32x4.div(redSum, total)), RED);
  v128.store(to, f32x4.add(centreGreen, f32x4.div(greenSum, total)), GREEN);
  v128.store(to, f32x4.add(centreBlue, f32x4.div(blueSum, total)), BLUE);
  v128.store(to, v128.load(centre, ALPHA), ALPHA);
}
