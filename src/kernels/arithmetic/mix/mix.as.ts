import { View } from '../../../cpu/tasks/view.as';
import { SPAN_PIXELS } from '../../../generated/abi.as';
import { mix } from '../../../kernel-kit/color/channels.as';
import { grayOf } from '../../../kernel-kit/color/luma.as';
import { ALPHA, BLUE, GREEN, loadSpan, RED, SPARE_SPAN } from '../../../kernel-kit/image/span.as';
import { addProduct } from '../../../kernel-kit/math/vectors.as';

/** Each pixel's amount under a mask, since the spare span is needed again for the other image. */
const AMOUNTS = memory.data(4 * SPAN_PIXELS, 16);

export function mixEvenly(x: i32, y: i32, count: i32, span: usize, other: View, amount: f32): void {
  v128.store(AMOUNTS, f32x4.splat(amount));
  mixByAmounts(x, y, count, span, other, 0);
}

export function mixUnderMask(x: i32, y: i32, count: i32, span: usize, other: View, mask: View, amount: f32): void {
  loadSpan(x, y, count, SPARE_SPAN, mask);
  for (let offset = 0; offset < count * 4; offset += 16) {
    const from = SPARE_SPAN + offset;
    const gray = grayOf(v128.load(from, RED), v128.load(from, GREEN), v128.load(from, BLUE));
    v128.store(AMOUNTS + offset, f32x4.mul(f32x4.mul(f32x4.splat(amount), gray), v128.load(from, ALPHA)));
  }
  mixByAmounts(x, y, count, span, other, 16);
}

/** As in mixed.wgsl. With a `stride` of 0, the first four amounts serve every pixel. */
function mixByAmounts(x: i32, y: i32, count: i32, span: usize, other: View, stride: i32): void {
  loadSpan(x, y, count, SPARE_SPAN, other);
  for (let offset = 0, amounts = AMOUNTS; offset < count * 4; offset += 16, amounts += stride) {
    const at = span + offset;
    const from = SPARE_SPAN + offset;
    const t = v128.load(amounts);
    const weight = f32x4.mul(t, v128.load(from, ALPHA));
    const alpha = addProduct(weight, f32x4.sub(f32x4.splat(1), t), v128.load(at, ALPHA));
    const share = v128.bitselect(t, f32x4.div(weight, alpha), f32x4.eq(alpha, f32x4.splat(0)));
    v128.store(at, mix(v128.load(at, RED), v128.load(from, RED), share), RED);
    v128.store(at, mix(v128.load(at, GREEN), v128.load(from, GREEN), share), GREEN);
    v128.store(at, mix(v128.load(at, BLUE), v128.load(from, BLUE), share), BLUE);
    v128.store(at, alpha, ALPHA);
  }
}
