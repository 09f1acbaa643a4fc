import { ElementType } from '../../../generated/abi.as';
import { unsetFlags } from '../../../kernel-kit/array/elements.as';

/** Every step stores a whole vector, and moves on by as many elements as it kept. */
export function compactElements(
  result: usize,
  elements: usize,
  flags: usize,
  shuffles: usize,
  count: i32,
  flagType: ElementType,
): void {
  let to = result;
  for (let offset = 0; offset < 4 * count; offset += 16) {
    const kept = i32x4.bitmask(unsetFlags(v128.load(flags + offset), flagType)) ^ 15;
    v128.store(to, i8x16.swizzle(v128.load(elements + offset), v128.load(shuffles + 16 * kept)));
    to += 4 * popcnt(kept);
  }
}
