import { F32, U8 } from '../../generated/abi.as';
import { BLUE, GREEN, RED } from '../image/span.as';
import { asIntegers } from './channels.as';

export function topLevel(format: i32): i32 {
  return format == U8 ? 255 : 65535;
}

/** Whole-number levels, as in levels.wgsl. NaN becomes 0. */
export function levelsOf(values: v128, format: i32): v128 {
  const top = topLevel(format);
  const scaled =
    format == F32
      ? f32x4.mul(values, f32x4.splat(65536))
      : f32x4.add(f32x4.mul(values, f32x4.splat(<f32>top)), f32x4.splat(0.5));
  return asIntegers(f32x4.floor(f32x4.pmin(f32x4.pmax(f32x4.splat(0), scaled), f32x4.splat(<f32>top))));
}

export function lumaLevel(red: u32, green: u32, blue: u32): u32 {
  return (299 * red + 587 * green + 114 * blue + 500) / 1000;
}

/** A thousand times the luma of the levels of four pixels of a span. */
export function lumaThousandths(at: usize, format: i32): v128 {
  const red = i32x4.mul(levelsOf(v128.load(at, RED), format), i32x4.splat(299));
  const green = i32x4.mul(levelsOf(v128.load(at, GREEN), format), i32x4.splat(587));
  return i32x4.add(i32x4.add(red, green), i32x4.mul(levelsOf(v128.load(at, BLUE), format), i32x4.splat(114)));
}
