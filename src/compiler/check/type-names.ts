// From a type as it is written to the type itself.
import type { Expression, Name } from '../../wgsl/expressions.js';
import {
  arrayOf,
  isInteger,
  leafOf,
  matrixOf,
  pointerTo,
  type ScalarName,
  scalarOf,
  type Type,
  vectorOf,
} from '../types.js';
import { NO_HALVES } from './constants.js';
import type { NameScope } from './scope.js';
import type { Typed } from './tree.js';

/** In scalars. Each takes 16 bytes of a thread's memory. */
export const LARGEST_TYPE = 2 ** 18;

const VECTOR_OR_MATRIX = /^(?:vec|mat([234])x)([234])([fiuh]?)$/;

/** An array's length is an expression, and expressions have types in them, so the caller lends its checker. */
export type CheckValue = (scope: NameScope, expression: Expression) => Typed;

/** Of a vector or a matrix that is named with no scalar, as in `vec3(1, 2, 3)`. A vector has no `columns`. */
export function shapeNamed(name: string): { columns: number; rows: number; letter: string } | undefined {
  const [, columns = 0, rows, letter] = VECTOR_OR_MATRIX.exec(name) ?? [];
  return rows ? { columns: Number(columns), rows: Number(rows), letter } : undefined;
}

export function isTypeName(name: string): boolean {
  return /^(bool|[fiu]32|f16|array|ptr|atomic|sampler\w*|texture_\w+)$/.test(name) || VECTOR_OR_MATRIX.test(name);
}

export function typeNamed(scope: NameScope, written: Expression, checkValue: CheckValue): Type {
  if (written.kind !== 'name') return scope.fail(written.at, 'expected a type');
  const { name, at } = written;
  const meaning = scope.find(name, at);
  if (meaning)
    return meaning.kind === 'type' ? meaning.type : scope.fail(at, `'${name}' is a ${meaning.kind}, not a type`);
  const type = builtInType(scope, written, checkValue);
  if (type.size > LARGEST_TYPE) scope.fail(at, `'${type.name}' has more than ${LARGEST_TYPE} numbers`);
  return type;
}

function builtInType(scope: NameScope, { name, template, at }: Name, checkValue: CheckValue): Type {
  const inner = (index: number): Type => typeNamed(scope, template[index], checkValue);
  if (/^(bool|[fiu]32)$/.test(name)) return scalarOf(name as ScalarName);
  if (name === 'array') {
    if (template.length !== 2) scope.fail(at, "an array's type needs an item and a length, as in array<f32, 3>");
    const count = checkValue(scope, template[1]);
    if (
      count.kind !== 'constant' ||
      count.type.kind !== 'scalar' ||
      !isInteger(leafOf(count.type)) ||
      count.value[0].value < 1
    ) {
      return scope.fail(template[1].at, "an array's length must be a constant whole number from 1 up");
    }
    return arrayOf(storable(scope, at, inner(0)), Number(count.value[0].value));
  }
  if (name === 'ptr') {
    const [space] = template;
    if (template.length >= 2 && space.kind === 'name') return pointerTo(space.name, storable(scope, at, inner(1)));
    scope.fail(at, "a pointer's type needs an address space and a target, as in ptr<function, f32>");
  }
  const shape = shapeNamed(name);
  if (name === 'f16' || shape?.letter === 'h') scope.fail(at, NO_HALVES);
  if (!shape)
    return scope.fail(at, isTypeName(name) ? `the type '${name}' cannot be used here` : `unresolved type '${name}'`);
  const { columns, rows, letter } = shape;
  if (!letter && template.length !== 1) scope.fail(at, `'${name}' needs a scalar type, as in ${name}<f32>`);
  const item = letter ? scalarOf(`${letter}32` as ScalarName) : inner(0);
  if (item.kind !== 'scalar' || (columns && item.scalar !== 'f32')) {
    return scope.fail(at, `'${name}' cannot be made of '${item.name}'`);
  }
  return columns ? matrixOf(item.scalar, columns, rows) : vectorOf(item.scalar, rows);
}

export function storable(scope: NameScope, at: number, type: Type): Type {
  return type.kind === 'pointer' ? scope.fail(at, `'${type.name}' cannot be stored or returned`) : type;
}
