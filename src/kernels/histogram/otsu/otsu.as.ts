import { Format } from '../../../generated/abi.as';
import { lumaThousandths } from '../../../kernel-kit/color/levels.as';
import { BLUE, GREEN, RED } from '../../../kernel-kit/image/span.as';

/** The first level with the greatest variance between the pixels up to it and those above it. */
export function otsuLevel(result: usize, counts: usize, levels: i32): void {
  let above: f64 = 0;
  let sumAbove: f64 = 0;
  for (let level = 0; level < levels; level++) {
    const count = load<u32>(counts + 4 * level);
    above += <f64>count;
    sumAbove += <f64>count * <f64>level;
  }
  let below: f64 = 0;
  let sumBelow: f64 = 0;
  let greatest: f64 = 0;
  store<u32>(result, 0);
  for (let level = 0; level < levels; level++) {
    const count = load<u32>(counts + 4 * level);
    below += <f64>count;
    above -= <f64>count;
    sumBelow += <f64>count * <f64>level;
    sumAbove -= <f64>count * <f64>level;
    const gap = below * sumAbove - above * sumBelow;
    const variance = (gap * gap) / max(below * above, 1);
    if (variance <= greatest) continue;
    greatest = variance;
    store<u32>(result, level);
  }
}

export function otsu(_x: i32, _y: i32, count: i32, span: usize, level: usize, format: Format): void {
  const leastWhite = i32x4.splat(1000 * load<i32>(level) + 500);
  for (let at = span; at < span + count * 4; at += 16) {
    const value = v128.and(i32x4.ge_s(lumaThousandths(at, format), leastWhite), f32x4.splat(1));
    v128.store(at, value, RED);
    v128.store(at, value, GREEN);
    v128.store(at, value, BLUE);
  }
}
