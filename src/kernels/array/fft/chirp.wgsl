// Bluestein's chirp, exp(2πi n² / circleSteps), for each n less than half that many steps from 0, wrapped round.

#import threadAt, WORKGROUP_X from kernel-kit/workgroup/grid
#import conjugate from ./complex
#import circleSteps, rootOfUnity from ./roots

var<storage, read_write> result: array<vec2f>;
var<uniform> padded: u32;

const HALF_BITS = 15u;

// With `small` up to 2¹⁵, floats give the quotient to within 1, and then the remainder is exact though the product wraps.
fn stepsOfProduct(steps: u32, small: u32) -> u32 {
  let turns = u32(f32(steps) * f32(small) / f32(circleSteps));
  return (steps * small - turns * circleSteps + circleSteps) % circleSteps;
}

// n² needs up to 58 bits, so one factor is taken in halves.
fn stepsOfSquare(n: u32) -> u32 {
  let high = stepsOfProduct(stepsOfProduct(n, n >> HALF_BITS), 1u << HALF_BITS);
  return (high + stepsOfProduct(n, extractBits(n, 0, HALF_BITS))) % circleSteps;
}

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let at = threadAt(id).x;
  if (at < padded) {
    let n = min(at, padded - at);
    result[at] = select(vec2f(), conjugate(rootOfUnity(stepsOfSquare(n))), 2 * n < circleSteps);
  }
}
