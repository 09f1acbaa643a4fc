// Calls of a type: zero values, conversions, and values that are put together from parts.
import { SCALARS, type Scalars } from '../builtins/overloads.js';
import {
  arrayOf,
  isList,
  leafOf,
  matrixOf,
  type ScalarName,
  scalarConverts,
  type Type,
  vectorOf,
  withLeaf,
} from '../types.js';
import { castTo, computed, convertTo, zerosOf } from './constants.js';
import type { NameScope } from './scope.js';
import type { Typed } from './tree.js';
import { shapeNamed } from './type-names.js';

export function typesOf(args: readonly Typed[]): string {
  return args.map(({ type }) => type.name).join(', ');
}

/** The scalar that all the values can become. It stays abstract only where all are constants. */
export function commonScalar(args: readonly Typed[], among: readonly ScalarName[] = SCALARS): ScalarName | undefined {
  const isConstant = args.every(({ kind }) => kind === 'constant');
  return among.find(
    (scalar) =>
      (isConstant || !/^(int|float)$/.test(scalar)) && args.every((it) => scalarConverts(leafOf(it.type), scalar)),
  );
}

/** For `array`, `vec3`, `mat2x2` and the like with no template. Any other name gives undefined. */
export function inferredType(scope: NameScope, at: number, name: string, args: readonly Typed[]): Type | undefined {
  const shape = shapeNamed(name);
  if (name !== 'array' && (!shape || shape.letter)) return undefined;
  const scalar = commonScalar(args, shape?.columns ? ['float', 'f32'] : SCALARS);
  if (!shape && args.length > 0) return arrayOf(scalar ? withLeaf(args[0].type, scalar) : args[0].type, args.length);
  if (!shape || !scalar) return scope.fail(at, `no matching constructor for '${name}(${typesOf(args)})'`);
  return shape.columns ? matrixOf(scalar, shape.columns, shape.rows) : vectorOf(scalar, shape.rows);
}

export function construct(scope: NameScope, at: number, type: Type, args: readonly Typed[]): Typed {
  const refuse = (): never => scope.fail(at, `no matching constructor for '${type.name}(${typesOf(args)})'`);
  if ([type, ...args.map((it) => it.type)].some(({ kind }) => kind === 'pointer')) refuse();
  if (args.length === 0) return { kind: 'constant', type, value: zerosOf(type) };
  const leaf = leafOf(type) as ScalarName;
  const isComposite = type.kind === 'struct' || type.kind === 'array';
  if (!isComposite && args.length === 1 && withLeaf(args[0].type, leaf).name === type.name) {
    return castTo(scope, at, args[0], type);
  }
  const parts = partsOf(type, args);
  if (parts.length !== args.length) refuse();
  const converted = args.map((arg, i) => convertTo(scope, at, arg, parts[i]));
  const size = parts.reduce((total, part) => total + part.size, 0);
  if (type.kind === 'vector' && size === 1)
    return computed(scope, at, type, converted, ([x]) => Array(type.size).fill(x));
  return size === type.size ? computed(scope, at, type, converted, (...values: Scalars[]) => values.flat()) : refuse();
}

/** The type that each argument must have. */
function partsOf(type: Type, args: readonly Typed[]): Type[] {
  if (type.kind === 'struct') return type.members.map((member) => member.type);
  if (!isList(type)) return [];
  const scalar = leafOf(type) as ScalarName;
  if (type.kind === 'vector') {
    return args.map((it) => (it.type.kind === 'vector' ? withLeaf(it.type, scalar) : type.item));
  }
  const takesScalars = type.kind === 'matrix' && args[0].type.kind === 'scalar';
  return takesScalars ? Array(type.size).fill(withLeaf(args[0].type, scalar)) : Array(type.count).fill(type.item);
}
