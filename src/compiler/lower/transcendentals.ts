// The functions that WebAssembly has no instruction for. Each brings its argument into a short range, where a few terms
// of its Taylor series are within a unit or two in the last place.
import { MANTISSA_BITS, powerOfTwo } from '../builtins/maths.js';
import type { Transcendental } from '../fold.js';
import { Constant, type Scalar } from '../scalar.js';

const SIGN_BIT = 0x80000000;
const BITS_OF_ROOT_HALF = 0x3f3504f3;
/** Adding it rounds a float to a whole number, which it leaves in the low bits. */
const ROUNDER = 1.5 * 2 ** MANTISSA_BITS;
/** π/2 in parts. The first have so few bits that their products with a whole number up to 2¹⁶ are exact. */
const QUARTER_TURN = splitUp(Math.PI / 2, [7, 15, 23]);

function splitUp(whole: number, places: readonly number[]): number[] {
  const heads = places.map((place) => Math.trunc(whole * 2 ** place) / 2 ** place);
  return [...heads, whole].map((head, i) => head - (heads[i - 1] ?? 0));
}

const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));

/** The sum of coefficient(k) × xᵏ. */
function series(x: Scalar, terms: number, coefficient: (k: number) => number): Scalar {
  let total = x.lift(coefficient(terms - 1));
  for (let k = terms - 2; k >= 0; k--) total = total.mul(x).add(coefficient(k));
  return total;
}

/** Negated where the top bit of `word` is set. */
function signedBy(x: Scalar, word: Scalar): Scalar {
  return x.as('u32').xor(word.as('u32').and(SIGN_BIT)).as('f32');
}

/** sin(x + quarters × π/2). The sine and the cosine of one angle share all but the last step. */
function sine(x: Scalar, quarters: number): Scalar {
  const rounded = x.mul(2 / Math.PI).add(ROUNDER);
  const turns = rounded.sub(ROUNDER);
  // Far from zero the rest is no longer right, and the clamp only keeps the result within ±1.
  const rest = QUARTER_TURN.reduce((left, part) => left.sub(turns.mul(part)), x).clamp(-1, 1);
  const square = rest.mul(rest);
  const odd = rest.mul(series(square, 5, (k) => (-1) ** k / factorial(2 * k + 1)));
  const even = series(square, 5, (k) => (-1) ** k / factorial(2 * k));
  const quadrant = rounded.as('u32').add(quarters);
  return signedBy(quadrant.and(1).eq(0).pick(odd, even), quadrant.shl(30));
}

function atan2(y: Scalar, x: Scalar): Scalar {
  const [across, up] = [x.abs(), y.abs()];
  const [least, most] = [across.min(up), across.max(up).max(2 ** -126)];
  // Past π/8, the angle is measured from the diagonal.
  const isSteep = least.gt(most.mul(Math.tan(Math.PI / 8)));
  const ratio = isSteep.pick(least.sub(most), least).div(isSteep.pick(least.add(most), most));
  const small = ratio.mul(series(ratio.mul(ratio), 9, (k) => (-1) ** k / (2 * k + 1)));
  const octant = isSteep.pick(small.add(Math.PI / 4), small);
  const quadrant = up.gt(across).pick(octant.from(Math.PI / 2), octant);
  return keepingNan(signedBy(x.lt(0).pick(quadrant.from(Math.PI), quadrant), y), across.add(up));
}

function keepingNan(result: Scalar, argument: Scalar): Scalar {
  return argument.eq(argument).pick(result, argument);
}

/** What would be subnormal becomes 0: WGSL allows it, and processors are very slow with those. */
function exp2(x: Scalar): Scalar {
  const bounded = x.clamp(-126, 129);
  const rounded = bounded.add(ROUNDER);
  const twice = series(bounded.sub(rounded.sub(ROUNDER)), 8, (k) => (2 * Math.LN2 ** k) / factorial(k));
  return keepingNan(twice.mul(powerOfTwo(rounded.as('i32').sub(1))), x);
}

/** Splits off a power of two that leaves m near 1, where ln m = 2 atanh((m − 1) / (m + 1)) has a short series. */
function log2(x: Scalar): Scalar {
  const whole = x.as('i32').sub(BITS_OF_ROOT_HALF).shr(MANTISSA_BITS);
  const mantissa = x.as('i32').sub(whole.shl(MANTISSA_BITS)).as('f32');
  const ratio = mantissa.sub(1).div(mantissa.add(1));
  const result = ratio.mul(series(ratio.mul(ratio), 5, (k) => 2 / Math.LN2 / (2 * k + 1))).add(whole.to('f32'));
  // The square root is NaN below 0, and keeps infinity.
  return x.gt(0).and(x.lt(Infinity)).pick(result, x.eq(0).pick(-Infinity, x.sqrt()));
}

const exp = (x: Scalar): Scalar => x.mul(Math.LOG2E).apply('exp2');
const log = (x: Scalar): Scalar => x.apply('log2').mul(Math.LN2);
const cosh = (x: Scalar): Scalar => exp(x).add(exp(x.neg())).mul(0.5);
/** √(1 − x²), without losing digits near ±1. */
const otherLeg = (x: Scalar): Scalar => x.from(1).mul(x.add(1)).sqrt();

function sinh(x: Scalar): Scalar {
  const small = x.mul(series(x.mul(x), 5, (k) => 1 / factorial(2 * k + 1)));
  return x
    .abs()
    .lt(1)
    .pick(small, exp(x).sub(exp(x.neg())).mul(0.5));
}

function tanh(x: Scalar): Scalar {
  const bounded = x.clamp(-10, 10);
  return keepingNan(sinh(bounded).div(cosh(bounded)), x);
}

function pow(base: Scalar, exponent: Scalar): Scalar {
  if (exponent instanceof Constant && exponent.value === 2) return base.mul(base);
  return base.apply('log2').mul(exponent).apply('exp2');
}

export const APPROXIMATIONS: Readonly<Record<Transcendental, (a: Scalar, b: Scalar) => Scalar>> = {
  sin: (x) => sine(x, 0),
  cos: (x) => sine(x, 1),
  tan: (x) => sine(x, 0).div(sine(x, 1)),
  asin: (x) => atan2(x, otherLeg(x)),
  acos: (x) => atan2(otherLeg(x), x),
  atan: (x) => atan2(x, x.lift(1)),
  atan2,
  sinh,
  cosh,
  tanh,
  asinh: (x) => signedBy(log(x.abs().add(x.mul(x).add(1).sqrt())), x),
  acosh: (x) => log(x.add(x.sub(1).mul(x.add(1)).sqrt())),
  atanh: (x) => log(x.add(1).div(x.from(1))).mul(0.5),
  exp,
  exp2,
  log,
  log2,
  pow,
};
