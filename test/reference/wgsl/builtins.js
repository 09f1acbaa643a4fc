// WGSL's operators and built-in functions, from its specification. A vector is a list, and a matrix a list of columns.
import {
  abs,
  add,
  decided,
  div,
  dot,
  exact,
  floor,
  fromWhole,
  le,
  lt,
  max,
  min,
  mul,
  neg,
  sqrt,
  stepped,
  sub,
  sum,
  transcendental,
  trunc,
  Undecided,
} from './floats.js';

const [ZERO, ONE, TWO, THREE] = [0, 1, 2, 3].map(exact);
const clamp = (x, low, high) => min(max(x, low), high);
const length = (vector) => sqrt(dot(vector, vector));
const minus = (a, b) => a.map((it, i) => sub(it, b[i]));
const scaled = (vector, factor) => vector.map((it) => mul(it, factor));
const roundToEven = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));
const unsigned = (x) => BigInt(x >>> 0);
const bitsOf = (x) => [...(x >>> 0).toString(2).padStart(32, '0')].reverse().map(Number);
const fromBits = (bits) => bits.reduce((total, bit, i) => total + bit * 2 ** i, 0);

/** Applies a function of scalars to vectors, or to matrices, a component at a time. */
export function componentwise(compute) {
  const apply = (...args) =>
    args.find(Array.isArray)?.map((_, i) => apply(...args.map((it) => (Array.isArray(it) ? it[i] : it)))) ??
    compute(...args);
  return apply;
}

/** Outside its domain, or at its very edge, a function's result is not defined. */
function between(low, high, compute) {
  return (x, ...others) => {
    if (!lt(exact(low), x) || !lt(x, exact(high))) throw new Undecided();
    return compute(x, ...others);
  };
}

function smoothstep(low, high, x) {
  const t = clamp(div(sub(x, low), sub(high, low)), ZERO, ONE);
  return mul(mul(t, t), sub(THREE, mul(TWO, t)));
}

/** It may be worked out by either formula. */
function mix(a, b, t) {
  const [one, other] = [add(mul(a, sub(ONE, t)), mul(b, t)), add(a, mul(sub(b, a), t))];
  return { value: one.value, error: Math.max(one.error, other.error) };
}

const [sin, cos, exp2, log2] = [Math.sin, Math.cos, (x) => 2 ** x, Math.log2].map(transcendental);
const positive = (compute) => between(2 ** -20, Infinity, compute);

/** Each takes as many scalars as it names. */
export const ON_FLOATS = {
  abs: (x) => abs(x),
  floor: (x) => floor(x),
  trunc: (x) => trunc(x),
  ceil: (x) => stepped(Math.ceil)(x),
  round: (x) => stepped(roundToEven)(x),
  sign: (x) => stepped(Math.sign)(x),
  fract: (x) => sub(x, floor(x)),
  saturate: (x) => clamp(x, ZERO, ONE),
  sqrt: (x) => positive(sqrt)(x),
  inverseSqrt: (x) => div(ONE, positive(sqrt)(x)),
  degrees: (x) => div(x, exact(Math.PI / 180)),
  radians: (x) => div(x, exact(180 / Math.PI)),
  sin: (x) => sin(x),
  cos: (x) => cos(x),
  tan: (x) => div(sin(x), cos(x)),
  asin: (x) => between(-1, 1, transcendental(Math.asin))(x),
  acos: (x) => between(-1, 1, transcendental(Math.acos))(x),
  atan: (x) => transcendental(Math.atan)(x),
  sinh: (x) => transcendental(Math.sinh)(x),
  cosh: (x) => transcendental(Math.cosh)(x),
  tanh: (x) => between(-15, 15, transcendental(Math.tanh))(x),
  asinh: (x) => between(-4, 1000, transcendental(Math.asinh))(x),
  acosh: (x) => between(1.01, 1000, transcendental(Math.acosh))(x),
  atanh: (x) => between(-0.99, 0.99, transcendental(Math.atanh))(x),
  exp: (x) => transcendental(Math.exp)(x),
  exp2: (x) => exp2(x),
  log: (x) => positive(transcendental(Math.log))(x),
  log2: (x) => positive(log2)(x),
  pow: (x, y) => exp2(mul(y, positive(log2)(x))),
  atan2: (y, x) => positive(() => positive(() => transcendental(Math.atan2)(y, x))(abs(y)))(abs(x)),
  min: (a, b) => min(a, b),
  max: (a, b) => max(a, b),
  step: (edge, x) => exact(Number(le(edge, x))),
  fma: (a, b, c) => add(mul(a, b), c),
  clamp: (x, low, high) => between(-Infinity, 0, () => clamp(x, low, high))(sub(low, high)),
  mix,
  smoothstep,
};

export const FLOAT_OPERATORS = {
  '+': add,
  '-': sub,
  '*': mul,
  '/': div,
  '%': (a, b) => sub(a, mul(b, trunc(div(a, b)))),
};

export const FLOAT_COMPARISONS = {
  '<': lt,
  '<=': le,
  '>': (a, b) => lt(b, a),
  '>=': (a, b) => le(b, a),
  '==': (a, b) => le(a, b) && le(b, a),
  '!=': (a, b) => lt(a, b) || lt(b, a),
};

export const COMPARISONS = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
};

// The results on integers are wrapped to their type afterwards.
export const INTEGER_OPERATORS = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': Math.imul,
  '/': (a, b) => (b === 0 ? a : Math.trunc(a / b)),
  '%': (a, b) => (b === 0 ? 0 : a % b),
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
};

export const SHIFTS = { '<<': (a, bits) => a << bits, '>>': (a, bits) => Math.floor(a / 2 ** (bits % 32)) };

export const ON_INTEGERS = {
  abs: (x) => Math.abs(x),
  min: (a, b) => Math.min(a, b),
  max: (a, b) => Math.max(a, b),
  countOneBits: (x) => bitsOf(x).filter(Boolean).length,
  countLeadingZeros: (x) => 31 - bitsOf(x).lastIndexOf(1),
  countTrailingZeros: (x) => [...bitsOf(x), 1].indexOf(1),
  firstLeadingBit: (x) => bitsOf(x).lastIndexOf(x < 0 ? 0 : 1),
  firstTrailingBit: (x) => bitsOf(x).indexOf(1),
  reverseBits: (x) => fromBits(bitsOf(x).reverse()),
};

export function extractBits(x, offset, count, isSigned) {
  const run = bitsOf(x).slice(offset, offset + count);
  return fromBits(bitsOf(0).map((_, i) => run[i] ?? (isSigned ? (run.at(-1) ?? 0) : 0)));
}

export function insertBits(x, bits, offset, count) {
  return fromBits(bitsOf(x).map((bit, i) => (i >= offset && i < offset + count ? bitsOf(bits)[i - offset] : bit)));
}

export const wrap = (scalar, x) => (scalar === 'u32' ? x >>> 0 : x | 0);

export function convert(from, to, x) {
  if (from === to) return x;
  if (from !== 'f32') return to === 'f32' ? fromWhole(Number(x)) : to === 'bool' ? x !== 0 : wrap(to, Number(x));
  if (to === 'bool') return lt(x, ZERO) || lt(ZERO, x);
  return wrap(to, Math.max(trunc(x).value, to === 'u32' ? 0 : -Infinity));
}

export const transpose = (matrix) => matrix[0].map((_, row) => matrix.map((column) => column[row]));
export const vectorTimesMatrix = (vector, matrix) => matrix.map((column) => dot(vector, column));
export const matrixTimesVector = (matrix, vector) => vectorTimesMatrix(vector, transpose(matrix));

/** Over all permutations, whose terms may be added in any order. */
export function determinant(matrix) {
  const terms = (columns) =>
    columns.length === 0
      ? [ONE]
      : columns.flatMap((column, i) =>
          terms(columns.toSpliced(i, 1)).map((rest) =>
            mul(
              i % 2 ? neg(column[columns.length - 1]) : column[columns.length - 1],
              columns.length % 2 ? rest : neg(rest),
            ),
          ),
        );
  const all = terms(matrix);
  return { value: sum(all).value, error: 2 * sum(all.map((it) => abs(it))).error };
}

/** From vectors of one length to a number. */
export const MEASURES = { length, distance: (a, b) => length(minus(a, b)), dot };

/** From vectors of one length to another. */
export const ON_VECTORS = {
  normalize: (vector) => vector.map((it) => div(it, length(vector))),
  reflect: (incident, normal) => minus(incident, scaled(normal, mul(TWO, dot(normal, incident)))),
  faceForward: (normal, a, b) => (lt(dot(a, b), ZERO) ? normal : normal.map((it) => neg(it))),
};

export function cross([ax, ay, az], [bx, by, bz]) {
  return [sub(mul(ay, bz), mul(az, by)), sub(mul(az, bx), mul(ax, bz)), sub(mul(ax, by), mul(ay, bx))];
}

export function refract(incident, normal, ratio) {
  const cosine = dot(normal, incident);
  const k = sub(ONE, mul(mul(ratio, ratio), sub(ONE, mul(cosine, cosine))));
  if (lt(k, ZERO)) return incident.map(() => ZERO);
  return minus(scaled(incident, ratio), scaled(normal, add(mul(ratio, cosine), sqrt(k))));
}

const packed = (fields) =>
  fields.reduce(
    (word, it, i) => word + Number(BigInt.asUintN(32 / fields.length, BigInt(it))) * 2 ** ((32 * i) / fields.length),
    0,
  );
const fieldsOf = (word, count, cut) =>
  Array.from({ length: count }, (_, i) => Number(cut(32 / count, unsigned(word) >> BigInt((32 * i) / count))));
/** A level that lies half-way may be rounded either way. */
const levelOf = (low, top) => (x) => decided(Math.round)(div(mul(clamp(x, exact(low), ONE), exact(top)), ONE));
const unitOf = (top) => (level) => max(div(exact(level), exact(top)), neg(ONE));

/** Each is the type of its vector, and the function. */
export const PACKINGS = {
  pack4x8unorm: ['vec4<f32>', (v) => packed(v.map(levelOf(0, 255)))],
  pack4x8snorm: ['vec4<f32>', (v) => packed(v.map(levelOf(-1, 127)))],
  pack2x16unorm: ['vec2<f32>', (v) => packed(v.map(levelOf(0, 65535)))],
  pack2x16snorm: ['vec2<f32>', (v) => packed(v.map(levelOf(-1, 32767)))],
  pack4xU8: ['vec4<u32>', packed],
  pack4xI8: ['vec4<i32>', packed],
  pack4xU8Clamp: ['vec4<u32>', (v) => packed(v.map((it) => Math.min(it, 255)))],
  pack4xI8Clamp: ['vec4<i32>', (v) => packed(v.map((it) => Math.max(-128, Math.min(it, 127))))],
};

export const UNPACKINGS = {
  unpack4x8unorm: ['vec4<f32>', (word) => fieldsOf(word, 4, BigInt.asUintN).map(unitOf(255))],
  unpack4x8snorm: ['vec4<f32>', (word) => fieldsOf(word, 4, BigInt.asIntN).map(unitOf(127))],
  unpack2x16unorm: ['vec2<f32>', (word) => fieldsOf(word, 2, BigInt.asUintN).map(unitOf(65535))],
  unpack2x16snorm: ['vec2<f32>', (word) => fieldsOf(word, 2, BigInt.asIntN).map(unitOf(32767))],
  unpack4xU8: ['vec4<u32>', (word) => fieldsOf(word, 4, BigInt.asUintN)],
  unpack4xI8: ['vec4<i32>', (word) => fieldsOf(word, 4, BigInt.asIntN)],
};
