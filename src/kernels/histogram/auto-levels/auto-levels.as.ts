import { F32, Format, UNMAPPED } from '../../../generated/abi.as';
import { topLevel } from '../../../kernel-kit/color/levels.as';
import { GREEN, RED } from '../../../kernel-kit/image/span.as';

/** Where the highest levels start, after the lowest. */
const HIGHEST = 16;

export function levelRange(range: usize, counts: usize, levels: i32, stride: i32, clip: f32): void {
  memory.fill(range, 0, 2 * HIGHEST);
  for (let channel = 0; channel < 3; channel++) {
    const start = counts + 4 * channel * stride;
    let whole: u32 = 0;
    for (let level = 0; level < levels; level++) whole += load<u32>(start + 4 * level);
    const share = <f32>whole * clip;
    const clipped = <u32>share;
    let seen: u32 = 0;
    let lowest = 0;
    let highest = 0;
    for (let level = 0; level < levels; level++) {
      seen += load<u32>(start + 4 * level);
      if (seen <= clipped) lowest = level + 1;
      if (seen < whole - clipped) highest = level + 1;
    }
    store<f32>(range + 4 * channel, <f32>(highest > lowest ? lowest : UNMAPPED));
    store<f32>(range + 4 * channel, <f32>(highest > lowest ? highest : UNMAPPED), HIGHEST);
  }
}

/** See stretch.wgsl. */
export function stretchLevels(_x: i32, _y: i32, count: i32, span: usize, range: usize, format: Format): void {
  const isFloat = format == F32;
  const top = isFloat ? 65536 : topLevel(format);
  for (let channel = 0; channel < 3; channel++) {
    const lowest = load<f32>(range + 4 * channel);
    const width = load<f32>(range + 4 * channel, HIGHEST) - lowest;
    if (width <= 0) continue;
    const scale: f32 = 1 / (width + (isFloat ? 1 : 0));
    const plane = span + channel * (GREEN - RED);
    for (let at = plane; at < plane + count * 4; at += 16) {
      const scaled = f32x4.mul(v128.load(at), f32x4.splat(<f32>top));
      const levels = isFloat ? scaled : f32x4.nearest(scaled);
      v128.store(at, f32x4.mul(f32x4.sub(levels, f32x4.splat(lowest)), f32x4.splat(scale)));
    }
  }
}
