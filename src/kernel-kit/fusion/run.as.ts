// What a run does between its steps, and the tables that stand in for a run of bytes.
import { View } from '../../cpu/tasks/view.as';
import { columnsFrom } from '../color/channels.as';
import { ALPHA, BLUE, GREEN, RED } from '../image/span.as';
import { clampUnit, toUnit, toWhole } from '../math/vectors.as';

/** A table for each of red, green and blue, whose entries lie at their place in a pixel. */
const MAPS = memory.data(3 * 4 * 256, 16);

export function clampSpan(_x: i32, _y: i32, count: i32, span: usize, channels: i32): void {
  for (let at = span; at < span + count * 4; at += 16) {
    v128.store(at, clampUnit(v128.load(at, RED)), RED);
    v128.store(at, clampUnit(v128.load(at, GREEN)), GREEN);
    v128.store(at, clampUnit(v128.load(at, BLUE)), BLUE);
    if (channels == 4) v128.store(at, clampUnit(v128.load(at, ALPHA)), ALPHA);
  }
}

/** Clamps too. */
export function roundSpan(_x: i32, _y: i32, count: i32, span: usize, topLevel: f32): void {
  const top = f32x4.splat(topLevel);
  for (let plane = span; plane <= span + ALPHA; plane += GREEN - RED) {
    for (let at = plane; at < plane + count * 4; at += 16) {
      v128.store(at, f32x4.div(f32x4.convert_i32x4_s(toWhole(v128.load(at), top)), top));
    }
  }
}

/** Opaque greys, one for each level of a byte. */
export function loadRamp(_x: i32, _y: i32, count: i32, span: usize): void {
  for (let level = 0; level < count; level += 4) {
    const at = span + 4 * level;
    const grays = toUnit(columnsFrom(level), f32x4.splat(1.0 / 255));
    v128.store(at, grays, RED);
    v128.store(at, grays, GREEN);
    v128.store(at, grays, BLUE);
    v128.store(at, f32x4.splat(1), ALPHA);
  }
}

/** From one channel of bytes. `table` has the result's pixel for each of the 256 levels. */
export function mapGrays(result: View, source: View, table: View): void {
  const entries = table.data;
  for (let y = result.y; y < result.y + result.height; y++) {
    let to = result.at(result.x, y);
    const start = source.at(result.x, y);
    const end = start + result.width;
    if (result.channels == 1) {
      for (let from = start; from < end; from += 4, to += 4) {
        store<u8>(to, load<u8>(entries + load<u8>(from)));
        store<u8>(to, load<u8>(entries + load<u8>(from, 1)), 1);
        store<u8>(to, load<u8>(entries + load<u8>(from, 2)), 2);
        store<u8>(to, load<u8>(entries + load<u8>(from, 3)), 3);
      }
    } else {
      for (let from = start; from < end; from++, to += 4)
        store<u32>(to, load<u32>(entries + 4 * <usize>load<u8>(from)));
    }
  }
}

/** For RGBA bytes, each channel by itself. `table` has what became of each of the 256 greys. */
export function mapBytes(result: View, source: View, table: View): void {
  for (let at = 0; at < 4 * 256; at += 16) {
    const words = v128.load(table.data + at);
    v128.store(MAPS + at, v128.and(words, i32x4.splat(0xff)));
    v128.store(MAPS + at, v128.and(words, i32x4.splat(0xff00)), 1024);
    v128.store(MAPS + at, v128.and(words, i32x4.splat(0xff0000)), 2048);
  }
  for (let y = result.y; y < result.y + result.height; y++) {
    let from = source.at(result.x, y);
    const start = result.at(result.x, y);
    for (let to = start, end = start + 4 * result.width; to < end; to += 16, from += 16) {
      store<u32>(to, mapWord(load<u32>(from)));
      store<u32>(to, mapWord(load<u32>(from, 4)), 4);
      store<u32>(to, mapWord(load<u32>(from, 8)), 8);
      store<u32>(to, mapWord(load<u32>(from, 12)), 12);
    }
  }
}

function mapWord(word: u32): u32 {
  const redGreen = load<u32>((word << 2) & 0x3fc, MAPS) | load<u32>((word >> 6) & 0x3fc, MAPS + 1024);
  return redGreen | load<u32>((word >> 14) & 0x3fc, MAPS + 2048) | (word & 0xff000000);
}
