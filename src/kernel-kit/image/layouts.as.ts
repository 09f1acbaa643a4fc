// Moves stored samples between one, three and four channels, without changing them.
import { View } from '../../cpu/tasks/view.as';
import { U8, U16 } from '../../generated/abi.as';

// Swizzles of four pixels of bytes, which are kept in memory because constants would be rebuilt in every round of a loop.
const RGB_TO_RGBA = memory.data<i8>([0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1], 16);
const RGBA_TO_RGB = memory.data<i8>([0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1], 16);
const GRAY_TO_RGBA = memory.data<i8>([0, 0, 0, -1, 1, 1, 1, -1, 2, 2, 2, -1, 3, 3, 3, -1], 16);
const GRAY_TO_RGB = memory.data<i8>([0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, -1, -1, -1, -1], 16);
const RGBA_TO_GRAY = memory.data<i8>([0, 4, 8, 12, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1], 16);
const RGB_TO_GRAY = memory.data<i8>([0, 3, 6, 9, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1], 16);

/** For two u8 images. A grey is taken from red. */
export function convertChannels(result: View, source: View): void {
  for (let y = result.y; y < result.y + result.height; y++) {
    convertBytes(result.at(result.x, y), result.channels, source.at(result.x, y), source.channels, result.width);
  }
}

export function convertBytes(to: usize, toChannels: i32, from: usize, fromChannels: i32, count: i32): void {
  const step = 4 * fromChannels;
  const end = from + count * fromChannels;
  if (toChannels == fromChannels) memory.copy(to, from, end - from);
  else if (toChannels == 4) {
    const swizzle = v128.load(fromChannels == 1 ? GRAY_TO_RGBA : RGB_TO_RGBA);
    const alpha = i32x4.splat(0xff000000);
    for (; from < end; from += step, to += 16) v128.store(to, v128.or(i8x16.swizzle(v128.load(from), swizzle), alpha));
  } else if (toChannels == 3) {
    const swizzle = v128.load(fromChannels == 1 ? GRAY_TO_RGB : RGBA_TO_RGB);
    for (; from < end; from += step, to += 12) {
      const triples = i8x16.swizzle(v128.load(from), swizzle);
      v128.store64_lane(to, triples, 0);
      v128.store32_lane(to, triples, 2, 8);
    }
  } else {
    const swizzle = v128.load(fromChannels == 3 ? RGB_TO_GRAY : RGBA_TO_GRAY);
    for (; from < end; from += 4 * step, to += 16) {
      const left = joinLowWords(
        i8x16.swizzle(v128.load(from), swizzle),
        i8x16.swizzle(v128.load(from + step), swizzle),
      );
      const third = i8x16.swizzle(v128.load(from + 2 * step), swizzle);
      const right = joinLowWords(third, i8x16.swizzle(v128.load(from + 3 * step), swizzle));
      v128.store(to, v128.shuffle<u64>(left, right, 0, 2));
    }
  }
}

function joinLowWords(a: v128, b: v128): v128 {
  return v128.shuffle<u32>(a, b, 0, 4, 1, 5);
}

/** From RGB to opaque RGBA. */
export function addAlpha(to: usize, from: usize, format: i32, count: i32): void {
  if (format == U8) convertBytes(to, 4, from, 3, count);
  else if (format == U16) {
    for (let i = 0; i < count; i++) store<u64>(to + 8 * i, load<u64>(from + 6 * i) | ((<u64>0xffff) << 48));
  } else {
    for (let i = 0; i < count; i++) v128.store(to + 16 * i, f32x4.replace_lane(v128.load(from + 12 * i), 3, 1));
  }
}

export function dropAlpha(to: usize, from: usize, format: i32, count: i32): void {
  if (format == U8) convertBytes(to, 3, from, 4, count);
  else if (format == U16) {
    for (let end = from + 8 * count; from < end; from += 8, to += 6) {
      store<u32>(to, load<u32>(from));
      store<u16>(to, load<u16>(from, 4), 4);
    }
  } else {
    for (let end = from + 16 * count; from < end; from += 16, to += 12) {
      store<u64>(to, load<u64>(from));
      store<u32>(to, load<u32>(from, 8), 8);
    }
  }
}
