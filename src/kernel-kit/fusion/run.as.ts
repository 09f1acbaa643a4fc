import { U8, U16, View } from '../../cpu/tasks/view.as';
import { columnsFrom } from '../color/channels.as';
import { ALPHA, BLUE, GREEN, RED } from '../image/span.as';
import { clampUnit, toWhole, transpose } from '../math/vectors.as';

export function loadSpan(x: i32, y: i32, count: i32, span: usize, source: View): void {
  let from = source.at(x, y);
  const end = span + count * 4;
  if (source.format == U8) {
    const mask = i32x4.splat(255);
    const scale = f32x4.splat(1.0 / 255);
    for (let at = span; at < end; at += 16, from += 16) {
      const words = v128.load(from);
      v128.store(at, toUnit(v128.and(words, mask), scale), RED);
      v128.store(at, toUnit(v128.and(i32x4.shr_u(words, 8), mask), scale), GREEN);
      v128.store(at, toUnit(v128.and(i32x4.shr_u(words, 16), mask), scale), BLUE);
      v128.store(at, toUnit(i32x4.shr_u(words, 24), scale), ALPHA);
    }
  } else if (source.format == U16) {
    const mask = i32x4.splat(65535);
    const top = f32x4.splat(65535);
    for (let at = span; at < end; at += 16, from += 32) {
      const redGreen = v128.shuffle<u32>(v128.load(from), v128.load(from, 16), 0, 2, 4, 6);
      const blueAlpha = v128.shuffle<u32>(v128.load(from), v128.load(from, 16), 1, 3, 5, 7);
      v128.store(at, f32x4.div(f32x4.convert_i32x4_s(v128.and(redGreen, mask)), top), RED);
      v128.store(at, f32x4.div(f32x4.convert_i32x4_s(i32x4.shr_u(redGreen, 16)), top), GREEN);
      v128.store(at, f32x4.div(f32x4.convert_i32x4_s(v128.and(blueAlpha, mask)), top), BLUE);
      v128.store(at, f32x4.div(f32x4.convert_i32x4_s(i32x4.shr_u(blueAlpha, 16)), top), ALPHA);
    }
  } else {
    for (let at = span; at < end; at += 16, from += 64) transpose(from, 16, at, GREEN - RED);
  }
}

export function storeSpan(x: i32, y: i32, count: i32, span: usize, result: View): void {
  let to = result.at(x, y);
  const end = span + count * 4;
  if (result.format == U8) {
    const top = f32x4.splat(255);
    for (let at = span; at < end; at += 16, to += 16) {
      const redGreen = v128.or(toWhole(v128.load(at, RED), top), i32x4.shl(toWhole(v128.load(at, GREEN), top), 8));
      const blueAlpha = v128.or(toWhole(v128.load(at, BLUE), top), i32x4.shl(toWhole(v128.load(at, ALPHA), top), 8));
      v128.store(to, v128.or(redGreen, i32x4.shl(blueAlpha, 16)));
    }
  } else if (result.format == U16) {
    const top = f32x4.splat(65535);
    for (let at = span; at < end; at += 16, to += 32) {
      const redGreen = v128.or(toWhole(v128.load(at, RED), top), i32x4.shl(toWhole(v128.load(at, GREEN), top), 16));
      const blueAlpha = v128.or(toWhole(v128.load(at, BLUE), top), i32x4.shl(toWhole(v128.load(at, ALPHA), top), 16));
      v128.store(to, v128.shuffle<u32>(redGreen, blueAlpha, 0, 4, 1, 5));
      v128.store(to, v128.shuffle<u32>(redGreen, blueAlpha, 2, 6, 3, 7), 16);
    }
  } else {
    for (let at = span; at < end; at += 16, to += 64) transpose(at, GREEN - RED, to, 16);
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

/** `ramp` is the span that a run made of `loadRamp`'s. It is overwritten with bytes, each at its place in a pixel. */
export function mapBytes(result: View, source: View, ramp: usize): void {
  const top = f32x4.splat(255);
  for (let at = ramp; at < ramp + 4 * 256; at += 16) {
    v128.store(at, toWhole(v128.load(at, RED), top), RED);
    v128.store(at, i32x4.shl(toWhole(v128.load(at, GREEN), top), 8), GREEN);
    v128.store(at, i32x4.shl(toWhole(v128.load(at, BLUE), top), 16), BLUE);
  }
  for (let y = result.y; y < result.y + result.height; y++) {
    let from = source.at(result.x, y);
    const start = result.at(result.x, y);
    for (let to = start, end = start + 4 * result.width; to < end; to += 16, from += 16) {
      store<u32>(to, mapWord(load<u32>(from), ramp));
      store<u32>(to, mapWord(load<u32>(from, 4), ramp), 4);
      store<u32>(to, mapWord(load<u32>(from, 8), ramp), 8);
      store<u32>(to, mapWord(load<u32>(from, 12), ramp), 12);
    }
  }
}

function mapWord(word: u32, maps: usize): u32 {
  const redGreen = load<u32>(maps + ((word << 2) & 0x3fc), RED) | load<u32>(maps + ((word >> 6) & 0x3fc), GREEN);
  return redGreen | load<u32>(maps + ((word >> 14) & 0x3fc), BLUE) | (word & 0xff000000);
}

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

function toUnit(levels: v128, scale: v128): v128 {
  return f32x4.mul(f32x4.convert_i32x4_s(levels), scale);
}
