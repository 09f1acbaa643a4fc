/** Stores the bits that every word has. `length` is a multiple of 64. */
export function commonBits(result: usize, from: usize, length: i32): void {
  let common = i32x4.splat(-1);
  for (let at = from; at < from + length; at += 64) {
    const left = v128.and(v128.load(at), v128.load(at, 16));
    common = v128.and(common, v128.and(left, v128.and(v128.load(at, 32), v128.load(at, 48))));
  }
  common = v128.and(common, v128.shuffle<u32>(common, common, 2, 3, 0, 1));
  store<i32>(result, i32x4.extract_lane(common, 0) & i32x4.extract_lane(common, 1));
}
