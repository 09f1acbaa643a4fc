// WGSL's operators, but for `&&` and `||`, which are control flow.
import type { Primitive } from '../fold.js';
import { type Scalar, sum } from '../scalar.js';
import { type ListType, leafOf, matrixOf, type ScalarName, type Type, vectorOf, withLeaf } from '../types.js';
import {
  type Builtins,
  each,
  FLOATS,
  INTEGERS,
  NUMBERS,
  type Overload,
  overloads,
  SCALARS,
  type Scalars,
  SIGNED,
} from './overloads.js';

export const primitive = (name: Primitive): Overload['compute'] => each((a, ...others) => a.apply(name, ...others));
const wider = (left: Type, right: Type): Type => (right.size > left.size ? right : left);
const arithmetic = (name: Primitive): Overload[] => overloads('TT VS SV', NUMBERS, primitive(name), wider);
const bitwise = (name: Primitive): Overload[] => overloads('TT', [...INTEGERS, 'bool'], primitive(name));

function comparison(scalars: readonly ScalarName[], compare: (a: Scalar, b: Scalar) => Scalar): Overload[] {
  return overloads('TT', scalars, each(compare), (type) => withLeaf(type, 'bool'));
}

export function columnsOf(matrix: Scalars, rows: number): Scalars[] {
  return Array.from({ length: matrix.length / rows }, (_, i) => matrix.slice(i * rows, (i + 1) * rows));
}

export function dot(a: Scalars, b: Scalars): Scalar {
  return sum(a.map((it, i) => it.mul(b[i])));
}

function matrixTimesVector(matrix: Scalars, vector: Scalars): Scalars {
  const columns = columnsOf(matrix, matrix.length / vector.length);
  return columns[0].map((_, row) => sum(columns.map((column, i) => column[row].mul(vector[i]))));
}

const columnCount = (type: Type): number => (type as ListType).count;
const rowCount = (type: Type): number => (type as ListType).item.size;

/** A flat list does not say where its columns end, so there is a form for each number of rows on the right. */
const MATRIX_PRODUCTS = [2, 3, 4].flatMap((inner) =>
  overloads(
    'MN',
    FLOATS,
    (left, right) => columnsOf(right, inner).flatMap((column) => matrixTimesVector(left, column)),
    (left, right) =>
      columnCount(left) === inner && rowCount(right) === inner
        ? matrixOf(leafOf(left) as ScalarName, columnCount(right), rowCount(left))
        : undefined,
  ),
);

export const BINARY_OPERATORS: Builtins = {
  '+': [...arithmetic('add'), ...overloads('MM', FLOATS, primitive('add'))],
  '-': [...arithmetic('sub'), ...overloads('MM', FLOATS, primitive('sub'))],
  '*': [
    ...arithmetic('mul'),
    ...overloads('MS SM', FLOATS, primitive('mul'), wider),
    ...overloads('MV', FLOATS, matrixTimesVector, (matrix, { size }) =>
      size === columnCount(matrix) ? (matrix as ListType).item : undefined,
    ),
    ...overloads(
      'VM',
      FLOATS,
      (vector, matrix) => columnsOf(matrix, vector.length).map((column) => dot(vector, column)),
      (vector, matrix) =>
        vector.size === rowCount(matrix) ? vectorOf(leafOf(vector) as ScalarName, columnCount(matrix)) : undefined,
    ),
    ...MATRIX_PRODUCTS,
  ],
  '/': arithmetic('div'),
  '%': arithmetic('rem'),
  '&': bitwise('and'),
  '|': bitwise('or'),
  '^': overloads('TT', INTEGERS, primitive('xor')),
  '<<': overloads('TU', INTEGERS, primitive('shl')),
  '>>': overloads('TU', INTEGERS, primitive('shr')),
  '==': comparison(SCALARS, (a, b) => a.eq(b)),
  '!=': comparison(SCALARS, (a, b) => a.ne(b)),
  '<': comparison(NUMBERS, (a, b) => a.lt(b)),
  '<=': comparison(NUMBERS, (a, b) => a.le(b)),
  '>': comparison(NUMBERS, (a, b) => a.gt(b)),
  '>=': comparison(NUMBERS, (a, b) => a.ge(b)),
};

export const UNARY_OPERATORS: Builtins = {
  '-': overloads('T', SIGNED, primitive('neg')),
  '!': overloads('T', ['bool'], primitive('not')),
  '~': overloads('T', INTEGERS, primitive('not')),
};
