// Between stored samples and floats, with no regard to channels. Both may run on to the next multiple of 4 samples.
import { F32, U8, U16 } from '../../generated/abi.as';
import { toUnit, toWhole } from '../math/vectors.as';

export function loadSamples(from: usize, format: i32, count: i32, floats: usize): void {
  const end = floats + 4 * count;
  if (format == U8) {
    const scale = f32x4.splat(1.0 / 255);
    for (let to = floats; to < end; to += 16, from += 4) {
      v128.store(to, toUnit(i32x4.extend_low_i16x8_u(v128.load8x8_u(from)), scale));
    }
  } else if (format == U16) {
    const top = f32x4.splat(65535);
    for (let to = floats; to < end; to += 16, from += 8) {
      v128.store(to, f32x4.div(f32x4.convert_i32x4_s(v128.load16x4_u(from)), top));
    }
  } else if (format == F32) {
    memory.copy(floats, from, 4 * count);
  } else {
    for (let to = floats; to < end; to += 16, from += 16) v128.store(to, f32x4.convert_i32x4_u(v128.load(from)));
  }
}

export function storeSamples(to: usize, format: i32, count: i32, floats: usize): void {
  const end = floats + 4 * count;
  if (format == U8) {
    const top = f32x4.splat(255);
    for (let from = floats; from < end; from += 16, to += 4) {
      const levels = toWhole(v128.load(from), top);
      const halves = i16x8.narrow_i32x4_s(levels, levels);
      v128.store32_lane(to, i8x16.narrow_i16x8_u(halves, halves), 0);
    }
  } else if (format == U16) {
    const top = f32x4.splat(65535);
    for (let from = floats; from < end; from += 16, to += 8) {
      const levels = toWhole(v128.load(from), top);
      v128.store64_lane(to, i16x8.narrow_i32x4_u(levels, levels), 0);
    }
  } else if (format == F32) {
    memory.copy(to, floats, 4 * count);
  } else {
    for (let from = floats; from < end; from += 16, to += 16) {
      v128.store(to, i32x4.trunc_sat_f32x4_u(f32x4.nearest(v128.load(from))));
    }
  }
}
