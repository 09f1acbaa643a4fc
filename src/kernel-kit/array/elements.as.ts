// The keys of elements.wgsl, four at a time.
import { ELEMENT_F32, ELEMENT_I32, ELEMENT_U32 } from '../../generated/abi.as';

export function keysOf(elements: v128, type: i32): v128 {
  if (type == ELEMENT_U32) return elements;
  const sign = i32x4.splat(i32.MIN_VALUE);
  if (type == ELEMENT_I32) return v128.xor(elements, sign);
  const keys = v128.xor(elements, v128.or(i32x4.shr_s(elements, 31), sign));
  return v128.or(keys, f32x4.ne(elements, elements));
}

export function elementsOf(keys: v128, type: i32): v128 {
  if (type != ELEMENT_F32) return keysOf(keys, type);
  return v128.xor(keys, v128.or(i32x4.shr_s(v128.not(keys), 31), i32x4.splat(i32.MIN_VALUE)));
}

/** All ones in each lane whose flag is 0, or −0. */
export function unsetFlags(flags: v128, type: i32): v128 {
  return i32x4.eq(i32x4.shl(flags, type == ELEMENT_F32 ? 1 : 0), i32x4.splat(0));
}

export function highPair(values: v128): v128 {
  return v128.shuffle<f32>(values, values, 2, 3, 2, 3);
}
