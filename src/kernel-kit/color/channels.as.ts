// Arithmetic on four pixels, each channel in a vector of its own.

export function leastOf(red: v128, green: v128, blue: v128): v128 {
  return f32x4.pmin(red, f32x4.pmin(green, blue));
}

export function greatestOf(red: v128, green: v128, blue: v128): v128 {
  return f32x4.pmax(red, f32x4.pmax(green, blue));
}

export function chromaOf(red: v128, green: v128, blue: v128): v128 {
  return f32x4.sub(greatestOf(red, green, blue), leastOf(red, green, blue));
}

export function mix(from: v128, to: v128, share: v128): v128 {
  return f32x4.add(from, f32x4.mul(f32x4.sub(to, from), share));
}

/** The columns of the four pixels that start at `x`. */
export function columnsFrom(x: i32): v128 {
  return i32x4.add(i32x4.splat(x), i32x4(0, 1, 2, 3));
}

/** The 32-bit entries of `table` at four indices. */
export function gather(table: usize, indices: v128): v128 {
  const addresses = i32x4.add(i32x4.splat(<i32>table), i32x4.shl(indices, 2));
  let entries = v128.load32_zero(i32x4.extract_lane(addresses, 0));
  entries = v128.load32_lane(i32x4.extract_lane(addresses, 1), entries, 1);
  entries = v128.load32_lane(i32x4.extract_lane(addresses, 2), entries, 2);
  return v128.load32_lane(i32x4.extract_lane(addresses, 3), entries, 3);
}

/** Floats that are whole numbers from 0 to 2^23, as integers: far quicker than a saturating conversion. */
export function asIntegers(whole: v128): v128 {
  const bias = f32x4.splat(8388608);
  return i32x4.sub(f32x4.add(whole, bias), bias);
}
