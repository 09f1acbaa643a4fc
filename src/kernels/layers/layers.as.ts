import { View } from '../../cpu/tasks/view.as';
import { mix } from '../../kernel-kit/color/channels.as';
import { lumaOf } from '../../kernel-kit/color/luma.as';
import { ALPHA, BLUE, GREEN, loadSpan, RED, SPARE_SPAN } from '../../kernel-kit/image/span.as';
import { addProduct, clampUnit } from '../../kernel-kit/math/vectors.as';
import { blendSpan } from './blend.as';

/** Only the pixels that the layer covers are touched. */
export function composite(
  x: i32,
  y: i32,
  count: i32,
  span: usize,
  layer: View,
  cornerX: i32,
  cornerY: i32,
  blendMode: i32,
  opacity: f32,
): void {
  const top = SPARE_SPAN;
  const row = y - cornerY;
  const start = max(x, cornerX + layer.x);
  const covered = min(x + count, cornerX + layer.x + layer.width) - start;
  if (covered <= 0 || row < layer.y || row >= layer.y + layer.height) return;
  const bottom = span + 4 * (start - x);
  loadSpan(start - cornerX, row, covered, top, layer);
  // The last vector may reach past the layer's edge.
  for (let i = covered; i % 4 != 0; i++) store<f32>(top + 4 * i, 0, ALPHA);
  blendSpan(bottom, top, covered, blendMode);
  for (let offset = 0; offset < covered * 4; offset += 16) {
    const at = bottom + offset;
    const from = top + offset;
    const topAlpha = f32x4.mul(clampUnit(v128.load(from, ALPHA)), f32x4.splat(opacity));
    const alpha = alphaOver(topAlpha, v128.load(at, ALPHA));
    const share = f32x4.div(topAlpha, alpha);
    v128.store(at, colorOver(v128.load(from, RED), v128.load(at, RED), topAlpha, share), RED);
    v128.store(at, colorOver(v128.load(from, GREEN), v128.load(at, GREEN), topAlpha, share), GREEN);
    v128.store(at, colorOver(v128.load(from, BLUE), v128.load(at, BLUE), topAlpha, share), BLUE);
    v128.store(at, v128.bitselect(alpha, v128.load(at, ALPHA), isVisible(topAlpha)), ALPHA);
  }
}

export function multiplyAlpha(x: i32, y: i32, count: i32, span: usize, mask: View): void {
  loadSpan(x, y, count, SPARE_SPAN, mask);
  for (let offset = 0; offset < count * 4; offset += 16) {
    const from = SPARE_SPAN + offset;
    const luma = lumaOf(v128.load(from, RED), v128.load(from, GREEN), v128.load(from, BLUE));
    const share = f32x4.mul(luma, v128.load(from, ALPHA));
    v128.store(span + offset, f32x4.mul(v128.load(span + offset, ALPHA), share), ALPHA);
  }
}

function alphaOver(top: v128, bottom: v128): v128 {
  return addProduct(bottom, top, f32x4.sub(f32x4.splat(1), bottom));
}

/** `share` is the top's part of the result's alpha. Where the top is clear, the bottom stays exactly as it is. */
function colorOver(top: v128, bottom: v128, topAlpha: v128, share: v128): v128 {
  return v128.bitselect(mix(bottom, top, share), bottom, isVisible(topAlpha));
}

function isVisible(alpha: v128): v128 {
  return f32x4.gt(alpha, f32x4.splat(0));
}
