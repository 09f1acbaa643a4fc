/** As dips.wgsl. A pixel is the first four lanes of a vector. */
export function fillDips(
  result: usize,
  source: usize,
  lines: i32,
  between: i32,
  count: i32,
  step: i32,
  isFirst: i32,
  least: f32,
): void {
  for (let first = 0; first < 4 * lines * between; first += 4 * between) {
    const end = first + 4 * count * step;
    let greatest = i8x16.splat(0);
    for (let at = first; at < end; at += 4 * step) {
      greatest = i8x16.max_u(greatest, v128.load32_zero(source + at));
      v128.store32_lane(result + at, isFirst ? greatest : i8x16.min_u(greatest, v128.load32_zero(result + at)), 0);
    }
    const shares = i16x8.q15mulr_sat_s(i16x8.extend_low_i8x16_u(greatest), i16x8.splat(<i16>(least * 32767)));
    const lowest = i8x16.narrow_i16x8_u(shares, shares);
    greatest = i8x16.splat(0);
    for (let at = end - 4 * step; at >= first; at -= 4 * step) {
      greatest = i8x16.max_u(greatest, v128.load32_zero(source + at));
      v128.store32_lane(result + at, i8x16.max_u(lowest, i8x16.min_u(greatest, v128.load32_zero(result + at))), 0);
    }
  }
}
