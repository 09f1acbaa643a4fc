import { ELEMENT_F32, ElementType } from '../../../generated/abi.as';
import { elementsOf, keysOf } from '../../../kernel-kit/array/elements.as';

/** As in array-histogram.wgsl: four guesses at a time, which the table then makes exact. */
export function countElements(
  counts: usize,
  elements: usize,
  count: i32,
  type: ElementType,
  lastKeys: usize,
  bins: i32,
  firstKey: u32,
  binsPerHalf: f32,
): void {
  memory.fill(counts, 0, 4 * bins);
  const lastKey = load<u32>(lastKeys + 4 * (bins - 1));
  const guesses = memory.data(16, 16);
  for (let first = 0; first < count; first += 4) {
    const at = elements + 4 * first;
    const keys = keysOf(v128.load(at), type);
    const places = f32x4.mul(halfDistances(keys, i32x4.splat(firstKey), type), f32x4.splat(binsPerHalf));
    v128.store(guesses, i32x4.min_u(i32x4.trunc_sat_f32x4_s(places), i32x4.splat(bins - 1)));
    v128.store(at, keys);
    for (let lane = 0; lane < min(4, count - first); lane++) {
      const key = load<u32>(at + 4 * lane);
      if (key < firstKey || key > lastKey) continue;
      let bin = load<i32>(guesses + 4 * lane);
      while (key > load<u32>(lastKeys + 4 * bin)) bin++;
      while (bin > 0 && key <= load<u32>(lastKeys + 4 * (bin - 1))) bin--;
      store<u32>(counts + 4 * bin, load<u32>(counts + 4 * bin) + 1);
    }
  }
}

function halfDistances(keys: v128, firstKeys: v128, type: i32): v128 {
  const half = f32x4.splat(0.5);
  if (type != ELEMENT_F32) return f32x4.mul(half, f32x4.convert_i32x4_u(i32x4.sub(keys, firstKeys)));
  return f32x4.sub(f32x4.mul(half, elementsOf(keys, type)), f32x4.mul(half, elementsOf(firstKeys, type)));
}
