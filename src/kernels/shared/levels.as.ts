import { F32, U8 } from '../../cpu/view.as';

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
  return i32x4.trunc_sat_f32x4_s(f32x4.pmin(f32x4.pmax(f32x4.splat(0), scaled), f32x4.splat(<f32>top)));
}

export function lumaLevel(red: u32, green: u32, blue: u32): u32 {
  return (299 * red + 587 * green + 114 * blue + 500) / 1000;
}
