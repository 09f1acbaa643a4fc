import { View } from '../../../cpu/tasks/view.as';
import { grayOf } from '../../../kernel-kit/color/luma.as';
import { loadSamples } from '../../../kernel-kit/image/samples.as';
import { ALPHA, BLUE, GREEN, loadSpan, RED, SPARE_SPAN } from '../../../kernel-kit/image/span.as';

export function takeChannel(_x: i32, _y: i32, count: i32, span: usize, channel: i32): void {
  for (let at = span; at < span + count * 4; at += 16) {
    const gray = v128.load(at + channel * (GREEN - RED));
    v128.store(at, gray, RED);
    v128.store(at, gray, GREEN);
    v128.store(at, gray, BLUE);
    v128.store(at, f32x4.splat(1), ALPHA);
  }
}

export function takeChannelBytes(result: View, source: View, channel: i32): void {
  const swizzle = i8x16.add(i32x4(0, 0x04040404, 0x08080808, 0x0c0c0c0c), i8x16.splat(<i8>channel));
  const alpha = i32x4.splat(0xff000000);
  for (let y = result.y; y < result.y + result.height; y++) {
    const start = result.at(result.x, y);
    for (let to = start, from = source.at(result.x, y); to < start + 4 * result.width; to += 16, from += 16) {
      v128.store(to, v128.or(i8x16.swizzle(v128.load(from), swizzle), alpha));
    }
  }
}

export function replaceChannel(x: i32, y: i32, count: i32, span: usize, other: View, channel: i32): void {
  const plane = span + channel * (GREEN - RED);
  if (other.channels == 1) {
    loadSamples(other.at(x, y), other.format, count, plane);
    return;
  }
  loadSpan(x, y, count, SPARE_SPAN, other);
  for (let offset = 0; offset < count * 4; offset += 16) {
    const from = SPARE_SPAN + offset;
    v128.store(plane + offset, grayOf(v128.load(from, RED), v128.load(from, GREEN), v128.load(from, BLUE)));
  }
}
