// The primitives that all of WGSL's arithmetic comes down to, and what each gives for constants. They never fail: like
// a GPU, they wrap, or give an infinity. It is the checker that refuses such results in a constant expression.
import { isFloat, type ScalarName } from './types.js';

/** Floats are numbers. Integers, of which the abstract one has 64 bits, and truths are bigints. */
export type Raw = number | bigint;

/** Each is also the name of a built-in function. */
// biome-ignore format: a line for each family
export const TRANSCENDENTALS = [
  'sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2',
  'sinh', 'cosh', 'tanh', 'asinh', 'acosh', 'atanh',
  'exp', 'exp2', 'log', 'log2', 'pow',
] as const;

/** These read the same for numbers and for bigints. */
const SHARED = {
  same: (a: number) => a,
  add: (a: number, b: number) => a + b,
  sub: (a: number, b: number) => a - b,
  mul: (a: number, b: number) => a * b,
  neg: (a: number) => -a,
  abs: (a: number) => (a < 0 ? -a : a),
  eq: (a: number, b: number) => a === b,
  ne: (a: number, b: number) => a !== b,
  lt: (a: number, b: number) => a < b,
  le: (a: number, b: number) => a <= b,
};

const ON_FLOATS = {
  div: (a: number, b: number) => a / b,
  rem: (a: number, b: number) => a % b,
  round: (a: number) => (Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a)),
  exp2: (a: number) => 2 ** a,
};

const ON_INTEGERS = {
  div: (a: bigint, b: bigint) => (b ? a / b : a),
  rem: (a: bigint, b: bigint) => (b ? a % b : 0n),
  min: (a: bigint, b: bigint) => (a < b ? a : b),
  max: (a: bigint, b: bigint) => (a > b ? a : b),
  and: (a: bigint, b: bigint) => a & b,
  or: (a: bigint, b: bigint) => a | b,
  xor: (a: bigint, b: bigint) => a ^ b,
  not: (a: bigint) => ~a,
  shl: (a: bigint, b: bigint) => a << b,
  shr: (a: bigint, b: bigint) => a >> b,
  clz: (a: bigint) => Math.clz32(Number(a)),
  ctz: (a: bigint) => (a ? 31 - Math.clz32(Number(a & -a)) : 32),
  popcnt: (a: bigint) => BigInt.asUintN(32, a).toString(2).replaceAll('0', '').length,
};

export type Transcendental = (typeof TRANSCENDENTALS)[number];

export type Primitive =
  | keyof typeof SHARED
  | keyof typeof ON_FLOATS
  | keyof typeof ON_INTEGERS
  | Transcendental
  | ('floor' | 'ceil' | 'trunc' | 'sqrt' | 'select');

/** The furthest floats that convert to each integer type exactly. WGSL takes any beyond them to these. */
export const CONVERTIBLE = { i32: [-(2 ** 31), 2 ** 31 - 128], u32: [0, 2 ** 32 - 256] } as const;

type Table = Readonly<Partial<Record<Primitive, (...operands: never[]) => Raw | boolean>>>;

/** `type` is that of the first operand. */
export function fold(primitive: Primitive, type: ScalarName, operands: readonly (Raw | boolean)[]): Raw {
  const table: Table = isFloat(type) ? ON_FLOATS : ON_INTEGERS;
  const compute = table[primitive] ?? (SHARED as Table)[primitive] ?? (Math as Table)[primitive];
  const [first, second] = operands;
  const wrapsShift = /^sh[lr]$/.test(primitive) && type !== 'int';
  const result = compute?.(...((wrapsShift ? [first, (second as bigint) & 31n] : operands) as never[])) as Raw;
  if (isFloat(type)) return type === 'f32' ? Math.fround(Number(result)) : Number(result);
  if (type === 'int') return BigInt(result);
  return type === 'i32' ? BigInt.asIntN(32, BigInt(result)) : BigInt.asUintN(type === 'u32' ? 32 : 1, BigInt(result));
}

export function convert(value: Raw, to: ScalarName): Raw | boolean {
  if (to === 'bool') return Number(value) !== 0;
  if (typeof value === 'bigint' || isFloat(to)) return value;
  const [low, high] = CONVERTIBLE[to as 'i32' | 'u32'];
  return Math.trunc(Math.min(Math.max(value, low), high)) || 0;
}

const floats = new Float32Array(1);
const words = new Int32Array(floats.buffer);

export function bitcast(value: Raw, to: ScalarName): Raw {
  if (typeof value === 'number') floats[0] = value;
  else words[0] = Number(value);
  return to === 'f32' ? floats[0] : words[0];
}
