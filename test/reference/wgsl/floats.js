// WGSL's floats in float64. Each value carries a bound on how far a float32 computation may have strayed from it, so
// that a comparison can be strict. Where the bound leaves a branch or a rounding open, there is no right answer.

/** Thrown where two correct implementations may differ by more than rounding. */
export class Undecided extends Error {}

const ULP = 2 ** -23;
const LARGEST = 2 ** 24;

/** `slack` is the error that a transcendental function may add, relative to its result and at least to 1. */
export const accuracy = { slack: 0 };

export function exact(value) {
  return { value, error: 0 };
}

/** `compute` at every combination of the ends and the middles of the arguments' bounds. The middle comes first. */
function samples(compute, [first, ...rest]) {
  if (!first) return [compute()];
  const { value, error } = first;
  const choices = error > 0 ? [value, value - error, value + error] : [value];
  return choices.flatMap((it) => samples((...others) => compute(it, ...others), rest));
}

/** `rounding` gives the operation's own error from its result and its arguments. */
function bounded(compute, rounding) {
  return (...args) => {
    const [value, ...ends] = samples(compute, args);
    const spread = Math.max(0, ...ends.map((it) => Math.abs(it - value)));
    const error = spread + rounding(value, spread, ...args.map((it) => it.value));
    if (!(Math.abs(value) < LARGEST && error < 0.01 * Math.max(1, Math.abs(value)))) throw new Undecided();
    return { value, error };
  };
}

/** Correctly rounded, so a result that float32 can hold is exact. */
function rounded(compute) {
  return bounded(compute, (value, spread) =>
    spread === 0 && Math.fround(value) === value ? 0 : ULP * (Math.abs(value) + spread) + 2 ** -126,
  );
}

function within(ulps, compute) {
  return bounded(compute, (value, spread) => ulps * ULP * (Math.abs(value) + spread) + 2 ** -126);
}

/** The error of reducing an argument grows with it. */
export function transcendental(compute) {
  return bounded(
    compute,
    (value, _, ...args) => accuracy.slack * Math.max(1, Math.abs(value)) * Math.max(1, ...args.map(Math.abs)),
  );
}

/** For a function whose result is a truth or a whole number, and which only ever steps one way. */
export function decided(compute) {
  return (...args) => {
    const [value, ...ends] = samples(compute, args);
    if (ends.some((it) => it !== value)) throw new Undecided();
    return value;
  };
}

export const stepped =
  (compute) =>
  (...args) =>
    exact(decided(compute)(...args));

export const add = rounded((a, b) => a + b);
export const sub = rounded((a, b) => a - b);
export const mul = rounded((a, b) => a * b);
export const min = rounded(Math.min);
export const max = rounded(Math.max);
export const abs = rounded(Math.abs);
export const neg = rounded((a) => -a);
export const sqrt = within(4, Math.sqrt);
export const fromWhole = (whole) => rounded(() => whole)();
export const lt = decided((a, b) => a < b);
export const le = decided((a, b) => a <= b);
export const trunc = stepped(Math.trunc);
export const floor = stepped(Math.floor);

export function div(a, b) {
  if (lt(abs(b), exact(2 ** -20))) throw new Undecided();
  return within(3, (x, y) => x / y)(a, b);
}

export const sum = (terms) => terms.reduce((total, term) => add(total, term));

/** The products may be added in any order, so each counts as the largest partial sum would. */
export function dot(a, b) {
  const products = a.map((it, i) => mul(it, b[i]));
  const [total, most] = [sum(products), sum(products.map((it) => abs(it)))];
  return { value: total.value, error: Math.max(total.error, most.error) };
}
