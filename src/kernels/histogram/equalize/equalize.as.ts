import { Format, UNMAPPED } from '../../../generated/abi.as';
import { gather } from '../../../kernel-kit/color/channels.as';
import { levelsOf, lumaThousandths, topLevel } from '../../../kernel-kit/color/levels.as';
import { BLUE, GREEN, RED } from '../../../kernel-kit/image/span.as';

/** One channel's map. */
export function equalizeMap(map: usize, counts: usize, levels: i32, stretches: bool): void {
  let total: u64 = 0;
  let skipped: u64 = 0;
  for (let i = 0; i < levels; i++) {
    if (stretches && total == 0) skipped = load<u32>(counts + 4 * i);
    total += load<u32>(counts + 4 * i);
  }
  const whole = total - skipped;
  let seen: u64 = 0;
  for (let i = 0; i < levels; i++) {
    seen += load<u32>(counts + 4 * i);
    const scaled = <u64>(levels - 1) * (seen - min(seen, skipped));
    const level = (2 * scaled + (stretches ? whole : 0)) / (2 * max(whole, 1));
    store<f32>(map + 4 * i, whole == 0 ? <f32>UNMAPPED : <f32>level / <f32>(levels - 1));
  }
}

export function equalizeChannels(_x: i32, _y: i32, count: i32, span: usize, map: usize, format: Format): void {
  for (let channel = 0; channel < 3; channel++) {
    const own = map + 4 * channel * (topLevel(format) + 1);
    if (load<f32>(own) == <f32>UNMAPPED) continue;
    const plane = span + channel * (GREEN - RED);
    for (let at = plane; at < plane + count * 4; at += 16) v128.store(at, gather(own, levelsOf(v128.load(at), format)));
  }
}

export function equalizeLuma(_x: i32, _y: i32, count: i32, span: usize, map: usize, format: Format): void {
  if (load<f32>(map) == <f32>UNMAPPED) return;
  const step: f32 = 1 / <f32>topLevel(format);
  for (let at = span; at < span + count * 4; at += 16) {
    const thousandths = i32x4.add(lumaThousandths(at, format), i32x4.splat(500));
    const luma = i32x4(
      <u32>i32x4.extract_lane(thousandths, 0) / 1000,
      <u32>i32x4.extract_lane(thousandths, 1) / 1000,
      <u32>i32x4.extract_lane(thousandths, 2) / 1000,
      <u32>i32x4.extract_lane(thousandths, 3) / 1000,
    );
    const shift = f32x4.sub(gather(map, luma), f32x4.mul(f32x4.convert_i32x4_s(luma), f32x4.splat(step)));
    v128.store(at, f32x4.add(v128.load(at, RED), shift), RED);
    v128.store(at, f32x4.add(v128.load(at, GREEN), shift), GREEN);
    v128.store(at, f32x4.add(v128.load(at, BLUE), shift), BLUE);
  }
}
