import { levelsOf, lumaLevel, topLevel } from '../shared/levels.as';
import { BLUE, GREEN, RED } from '../shared/span.as';

/** One channel's map. See equalize.ts for `unmapped`. */
export function equalizeMap(map: usize, counts: usize, levels: i32, stretches: bool, unmapped: f32): void {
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
    store<f32>(map + 4 * i, whole == 0 ? unmapped : <f32>level / <f32>(levels - 1));
  }
}

export function equalizeChannels(
  _x: i32,
  _y: i32,
  count: i32,
  span: usize,
  maps: usize,
  format: i32,
  unmapped: f32,
): void {
  for (let channel = 0; channel < 3; channel++) {
    const map = maps + 4 * channel * (topLevel(format) + 1);
    if (load<f32>(map) == unmapped) continue;
    const plane = span + channel * (GREEN - RED);
    for (let at = plane; at < plane + count * 4; at += 16) {
      const offsets = i32x4.shl(levelsOf(v128.load(at), format), 2);
      store<f32>(at, load<f32>(map + i32x4.extract_lane(offsets, 0)));
      store<f32>(at, load<f32>(map + i32x4.extract_lane(offsets, 1)), 4);
      store<f32>(at, load<f32>(map + i32x4.extract_lane(offsets, 2)), 8);
      store<f32>(at, load<f32>(map + i32x4.extract_lane(offsets, 3)), 12);
    }
  }
}

export function equalizeLuma(_x: i32, _y: i32, count: i32, span: usize, map: usize, format: i32, unmapped: f32): void {
  if (load<f32>(map) == unmapped) return;
  const step: f32 = 1 / <f32>topLevel(format);
  for (let at = span; at < span + count * 4; at += 4) {
    const color = f32x4(load<f32>(at, RED), load<f32>(at, GREEN), load<f32>(at, BLUE), 0);
    const levels = levelsOf(color, format);
    const luma = lumaLevel(i32x4.extract_lane(levels, 0), i32x4.extract_lane(levels, 1), i32x4.extract_lane(levels, 2));
    const shifted = f32x4.add(color, f32x4.splat(load<f32>(map + 4 * luma) - <f32>luma * step));
    store<f32>(at, f32x4.extract_lane(shifted, 0), RED);
    store<f32>(at, f32x4.extract_lane(shifted, 1), GREEN);
    store<f32>(at, f32x4.extract_lane(shifted, 2), BLUE);
  }
}
