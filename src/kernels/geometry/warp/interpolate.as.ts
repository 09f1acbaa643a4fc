// `T` is the type of a channel. `position` is one of `findPositions`, and `corner` the first pixel of the square round
// it. Sums are in the format's own levels, and so in their square for premultiplied colour.

import { mix } from '../../../kernel-kit/color/channels.as';
import { addProduct, splatAlpha, withAlphaOf } from '../../../kernel-kit/math/vectors.as';

export function bilinear<T>(corner: usize, pitch: i32, position: usize, opaque: bool): v128 {
  const across = v128.load32_splat(position, 8);
  const right = corner + 4 * sizeof<T>();
  const upper = mix(weightedAt<T>(corner, opaque), weightedAt<T>(right, opaque), across);
  const lower = mix(weightedAt<T>(corner + pitch, opaque), weightedAt<T>(right + pitch, opaque), across);
  return mix(upper, lower, v128.load32_splat(position, 12));
}

export function bicubic<T>(corner: usize, pitch: i32, position: usize, opaque: bool): v128 {
  const across = cubicWeights(v128.load32_splat(position, 8));
  const down = cubicWeights(v128.load32_splat(position, 12));
  const a = v128.shuffle<f32>(across, across, 0, 0, 0, 0);
  const b = v128.shuffle<f32>(across, across, 1, 1, 1, 1);
  const c = v128.shuffle<f32>(across, across, 2, 2, 2, 2);
  const d = splatAlpha(across);
  const first = inline.always(sumOfFour<T>(corner, a, b, c, d, opaque));
  const second = inline.always(sumOfFour<T>(corner + pitch, a, b, c, d, opaque));
  const third = inline.always(sumOfFour<T>(corner + 2 * pitch, a, b, c, d, opaque));
  const fourth = inline.always(sumOfFour<T>(corner + 3 * pitch, a, b, c, d, opaque));
  const upper = addProduct(
    f32x4.mul(first, v128.shuffle<f32>(down, down, 0, 0, 0, 0)),
    second,
    v128.shuffle<f32>(down, down, 1, 1, 1, 1),
  );
  const lower = addProduct(f32x4.mul(third, v128.shuffle<f32>(down, down, 2, 2, 2, 2)), fourth, splatAlpha(down));
  return f32x4.add(upper, lower);
}

function sumOfFour<T>(at: usize, a: v128, b: v128, c: v128, d: v128, opaque: bool): v128 {
  const pixel = 4 * sizeof<T>();
  const left = addProduct(f32x4.mul(weightedAt<T>(at, opaque), a), weightedAt<T>(at + pixel, opaque), b);
  const right = addProduct(
    f32x4.mul(weightedAt<T>(at + 2 * pixel, opaque), c),
    weightedAt<T>(at + 3 * pixel, opaque),
    d,
  );
  return f32x4.add(left, right);
}

/** As in warp.wgsl. */
function cubicWeights(t: v128): v128 {
  const quadratic = addProduct(f32x4(1, -2.5, 2, -0.5), f32x4(-0.5, 1.5, -1.5, 0.5), t);
  return addProduct(f32x4(0, 1, 0, 0), addProduct(f32x4(-0.5, 0, 0.5, 0), quadratic, t), t);
}

function weightedAt<T>(at: usize, opaque: bool): v128 {
  let color: v128;
  if (isFloat<T>()) color = v128.load(at);
  else if (sizeof<T>() == 2) color = f32x4.convert_i32x4_s(v128.load16x4_u(at));
  else color = f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(v128.load8x8_u(at)));
  return opaque ? color : withAlphaOf(f32x4.mul(color, splatAlpha(color)), color);
}
