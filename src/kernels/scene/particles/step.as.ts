import { addProduct } from '../../../kernel-kit/math/vectors.as';

/**
 * Steps two particles at a time, which lie `stride` bytes apart in each of the four lists. `bounds` has the low x and
 * y, then the high.
 */
export function stepParticles(
  newPositions: usize,
  newVelocities: usize,
  positions: usize,
  velocities: usize,
  stride: i32,
  count: i32,
  bounds: usize,
  dt: f32,
  steps: i32,
): void {
  const low = v128.load64_splat(bounds);
  const high = v128.load64_splat(bounds, 8);
  for (let at = 0; at < count * stride; at += 2 * stride) {
    let position = v128.load64_lane(positions + at + stride, v128.load64_zero(positions + at), 1);
    let velocity = v128.load64_lane(velocities + at + stride, v128.load64_zero(velocities + at), 1);
    for (let done = 0; done < steps; done++) {
      position = addProduct(position, velocity, f32x4.splat(dt));
      const isOutside = v128.or(f32x4.lt(position, low), f32x4.gt(position, high));
      velocity = v128.bitselect(f32x4.neg(velocity), velocity, isOutside);
      position = f32x4.pmin(f32x4.pmax(position, low), high);
    }
    storePair(newPositions + at, stride, position);
    storePair(newVelocities + at, stride, velocity);
  }
}

function storePair(address: usize, stride: i32, pair: v128): void {
  v128.store64_lane(address, pair, 0);
  v128.store64_lane(address + stride, pair, 1);
}
