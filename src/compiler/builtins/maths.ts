// WGSL's built-in functions on numbers, vectors and matrices, by the formulas of its specification.
import { TRANSCENDENTALS } from '../fold.js';
import { type Scalar, sum } from '../scalar.js';
import { type ListType, leafOf, matrixOf, type ScalarName, structOf, type Type, withLeaf } from '../types.js';
import { columnsOf, dot, primitive } from './operators.js';
import {
  type Builtins,
  each,
  FLOATS,
  itsScalar,
  NUMBERS,
  type Overload,
  overloads,
  SCALARS,
  type Scalars,
  SIGNED,
} from './overloads.js';

const FLOAT_BIAS = 127;
export const MANTISSA_BITS = 23;

/** It takes as many arguments as `compute` names. */
function onFloats(compute: (...operands: Scalar[]) => Scalar): Overload[] {
  return overloads('T'.repeat(compute.length), FLOATS, each(compute));
}

const scaled = (vector: Scalars, factor: Scalar): Scalars => vector.map((it) => it.mul(factor));
const minus = each((a, b) => a.sub(b));

function length(vector: Scalars): Scalar {
  return vector.length === 1 ? vector[0].abs() : dot(vector, vector).sqrt();
}

function smoothstep(low: Scalar, high: Scalar, x: Scalar): Scalar {
  const t = x.sub(low).div(high.sub(low)).clamp(0, 1);
  return t.mul(t).mul(t.mul(2).from(3));
}

function cross(a: Scalars, b: Scalars): Scalars {
  return a.map((_, i) => a[(i + 1) % 3].mul(b[(i + 2) % 3]).sub(a[(i + 2) % 3].mul(b[(i + 1) % 3])));
}

function refract(incident: Scalars, normal: Scalars, [ratio]: Scalars): Scalars {
  const cosine = dot(normal, incident);
  const k = ratio.mul(ratio).mul(cosine.mul(cosine).from(1)).from(1);
  const bent = minus(scaled(incident, ratio), scaled(normal, ratio.mul(cosine).add(k.sqrt())));
  return bent.map((it) => k.lt(0).pick(0, it));
}

/** By cofactors along the top row. */
function determinant(columns: readonly Scalars[]): Scalar {
  if (columns.length === 1) return columns[0][0];
  const terms = columns.map(([top], i) => {
    const term = top.mul(determinant(columns.toSpliced(i, 1).map((column) => column.slice(1))));
    return i % 2 ? term.neg() : term;
  });
  return sum(terms);
}

const TRANSPOSES = [2, 3, 4].flatMap((rows) =>
  overloads(
    'M',
    FLOATS,
    (matrix) => Array.from({ length: rows }, (_, row) => columnsOf(matrix, rows).map((column) => column[row])).flat(),
    (type) => {
      const { item, count } = type as ListType;
      return item.size === rows ? matrixOf(leafOf(type) as ScalarName, rows, count) : undefined;
    },
  ),
);

/** For a whole exponent from −126 to 127. The next one down gives 0, and the next one up infinity. */
export function powerOfTwo(exponent: Scalar): Scalar {
  return exponent.add(FLOAT_BIAS).shl(MANTISSA_BITS).as('f32');
}

/** In two steps, since the power itself may be no float where the product is one. */
function ldexp(x: Scalar, exponent: Scalar): Scalar {
  const bounded = exponent.clamp(-2 * FLOAT_BIAS, 2 * FLOAT_BIAS);
  const half = bounded.shr(1);
  return x.mul(powerOfTwo(half)).mul(powerOfTwo(bounded.sub(half)));
}

/** Subnormal numbers count as zero, which WGSL allows. */
function frexp(value: Scalars): Scalars {
  const fields = value.map((it) => it.as('i32').shr(MANTISSA_BITS).and(0xff));
  const half = (FLOAT_BIAS - 1) << MANTISSA_BITS;
  return [
    ...value.map((it, i) => fields[i].eq(0).pick(0, it.as('i32').and(0x807fffff).or(half).as('f32'))),
    ...fields.map((field) => field.eq(0).pick(0, field.sub(FLOAT_BIAS - 1))),
  ];
}

function modf(value: Scalars): Scalars {
  const wholes = value.map((it) => it.apply('trunc'));
  return [...minus(value, wholes), ...wholes];
}

/** The struct that `frexp` or `modf` gives. */
function pairOf(second: string, scalar: ScalarName): (type: Type) => Type {
  return (type) =>
    structOf(`the pair of ${type.name} and its ${second}`, [
      { name: 'fract', type },
      { name: second, type: withLeaf(type, scalar) },
    ]);
}

const PRIMITIVES = [...TRANSCENDENTALS, 'floor', 'ceil', 'trunc', 'round', 'sqrt'] as const;

export const MATHS_FUNCTIONS: Builtins = {
  ...Object.fromEntries(
    PRIMITIVES.map((name) => [name, overloads(/^(atan2|pow)$/.test(name) ? 'TT' : 'T', FLOATS, primitive(name))]),
  ),
  abs: overloads('T', NUMBERS, primitive('abs')),
  min: overloads('TT', NUMBERS, primitive('min')),
  max: overloads('TT', NUMBERS, primitive('max')),
  clamp: overloads(
    'TTT',
    NUMBERS,
    each((x, low, high) => x.clamp(low, high)),
  ),
  sign: overloads(
    'T',
    SIGNED,
    each((x) => x.gt(0).pick(1, x.lt(0).pick(-1, x.lift(0)))),
  ),
  saturate: onFloats((x) => x.clamp(0, 1)),
  fract: onFloats((x) => x.sub(x.apply('floor'))),
  inverseSqrt: onFloats((x) => x.lift(1).div(x.sqrt())),
  degrees: onFloats((x) => x.mul(180 / Math.PI)),
  radians: onFloats((x) => x.mul(Math.PI / 180)),
  fma: onFloats((a, b, c) => a.mul(b).add(c)),
  step: onFloats((edge, x) => edge.le(x).to(x.type)),
  smoothstep: onFloats(smoothstep),
  mix: overloads(
    'TTT VVS',
    FLOATS,
    each((a, b, share) => a.mul(share.from(1)).add(b.mul(share))),
  ),
  ldexp: overloads('TI', ['f32'], each(ldexp)),
  frexp: overloads('T', ['f32'], frexp, pairOf('exp', 'i32')),
  modf: overloads('T', ['f32'], modf, pairOf('whole', 'f32')),

  select: overloads(
    'TTB TTb',
    SCALARS,
    each((no, yes, condition) => condition.pick(yes, no)),
  ),
  all: overloads('T', ['bool'], (truths) => [truths.reduce((a, b) => a.and(b))], itsScalar),
  any: overloads('T', ['bool'], (truths) => [truths.reduce((a, b) => a.or(b))], itsScalar),

  dot: overloads('VV', NUMBERS, (a, b) => [dot(a, b)], itsScalar),
  length: overloads('T', FLOATS, (vector) => [length(vector)], itsScalar),
  distance: overloads('TT', FLOATS, (a, b) => [length(minus(a, b))], itsScalar),
  normalize: overloads('V', FLOATS, (vector) => vector.map((it) => it.div(length(vector)))),
  cross: overloads('33', FLOATS, cross),
  reflect: overloads('VV', FLOATS, (incident, normal) => minus(incident, scaled(normal, dot(normal, incident).mul(2)))),
  refract: overloads('VVS', FLOATS, refract),
  faceForward: overloads('VVV', FLOATS, (normal, a, b) => normal.map((it) => dot(a, b).lt(0).pick(it, it.neg()))),
  transpose: TRANSPOSES,
  determinant: overloads(
    'M',
    FLOATS,
    (matrix) => [determinant(columnsOf(matrix, Math.sqrt(matrix.length)))],
    (type) => (type.size === (type as ListType).count ** 2 ? itsScalar(type) : undefined),
  ),
};
