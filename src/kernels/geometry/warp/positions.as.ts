import { WarpMapping } from '../../../generated/abi.as';

export function wAt(mapping: WarpMapping, column: f64, row: f64): f64 {
  return mapping.wPerColumn * column + (mapping.wPerRow * row + mapping.w);
}

/** The bytes of a position: a column and a row, then the two fractions past them. */
export const POSITION = 16;

/** The source positions of `count` pixels of a row, `step` apart. */
export function findPositions(to: usize, mapping: WarpMapping, left: i32, row: f64, count: i32, step: f64): void {
  const perColumn = f64x2(mapping.xPerColumn, mapping.yPerColumn);
  const atStart = f64x2(mapping.xPerRow * row + mapping.x, mapping.yPerRow * row + mapping.y);
  const wPerColumn = f64x2.splat(mapping.wPerColumn);
  const wAtStart = f64x2.splat(wAt(mapping, 0, row));
  const furthest = f64x2.splat(mapping.furthest);
  // Adding 1.5 × 2^52 to a whole number leaves it in the low bits.
  const bias = f64x2.splat(6755399441055744);
  let x = f64x2.splat(left);
  for (let at = to; at < to + POSITION * count; at += POSITION, x = f64x2.add(x, f64x2.splat(step))) {
    const w = f64x2.add(f64x2.mul(wPerColumn, x), wAtStart);
    const exact = f64x2.div(f64x2.add(f64x2.mul(perColumn, x), atStart), w);
    const position = f64x2.pmin(f64x2.pmax(f64x2.neg(furthest), exact), furthest);
    const whole = f64x2.floor(position);
    const fractions = f32x4.demote_f64x2_zero(f64x2.sub(position, whole));
    v128.store(at, v128.shuffle<i32>(f64x2.add(whole, bias), fractions, 0, 2, 4, 5));
  }
}
