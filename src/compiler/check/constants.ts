// Literals, conversions that WGSL makes unasked, and the working out of whatever has only constants in it.
import type { Evaluation, Scalars } from '../builtins/overloads.js';
import { Constant } from '../scalar.js';
import { concreteOf, converts, leafOf, type ScalarName, scalarOf, scalarsOf, type Type } from '../types.js';
import type { NameScope } from './scope.js';
import type { Typed } from './tree.js';

/** A GPU refuses even a number that would round to it, such as 3.4028235e38. */
const LARGEST_F32 = 2 ** 128 - 2 ** 104;
const INTEGER = /^(0|[1-9]\d*|0[xX][\da-fA-F]+)([iu]?)$/;
const DECIMAL_FLOAT = /^((?:\d*\.\d+|\d+\.)(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+|(?:0|[1-9]\d*)(?=f))(f?)$/;
const HEX_FLOAT = /^0x(?=\.?[\da-f])([\da-f]*)\.?([\da-f]*)(?:p([+-]?\d+)(f?))?$/i;

export function literalOf(scope: NameScope, text: string, at: number): Typed {
  const [scalar, value] = readLiteral(text) ?? scope.fail(at, text.endsWith('h') ? NO_HALVES : `${text} is no number`);
  const abstract = constantOf(scope, at, scalarOf(value.type), [value]);
  return convertTo(scope, at, abstract, scalarOf(scalar));
}

export const NO_HALVES = 'Kiln has no f16; use f32';

function readLiteral(text: string): [ScalarName, Constant] | undefined {
  if (text === 'true' || text === 'false') return ['bool', new Constant('bool', text === 'true')];
  const [, digits, letter] = INTEGER.exec(text) ?? [];
  if (digits) return [letter ? (`${letter}32` as ScalarName) : 'int', new Constant('int', BigInt(digits))];
  const [, decimal, suffix] = DECIMAL_FLOAT.exec(text) ?? [];
  if (decimal) return [suffix ? 'f32' : 'float', new Constant('float', Number(decimal))];
  const [isHex, whole, fraction, exponent = '0', hexSuffix] = HEX_FLOAT.exec(text) ?? [];
  if (!isHex) return undefined;
  const value = Number(`0x${whole}${fraction}`) * 2 ** (Number(exponent) - 4 * fraction.length);
  return [hexSuffix ? 'f32' : 'float', new Constant('float', value)];
}

export function zerosOf(type: Type): Constant[] {
  return scalarsOf(type).map((scalar) => new Constant(scalar, 0));
}

/** Where every operand is a constant, so is the result. */
export function computed(
  scope: NameScope,
  at: number,
  type: Type,
  operands: readonly Typed[],
  compute: Evaluation,
): Typed {
  const constants = operands.flatMap((it) => (it.kind === 'constant' ? [it.value] : []));
  if (constants.length < operands.length) return { kind: 'compute', type, operands, compute };
  return constantOf(scope, at, type, compute(...constants));
}

function constantOf(scope: NameScope, at: number, type: Type, scalars: Scalars): Typed {
  const value = scalars as readonly Constant[];
  const unfit = value.find(({ value }) =>
    typeof value === 'number' ? !Number.isFinite(value) : value !== BigInt.asIntN(64, value),
  );
  if (unfit && scope.isEvaluated) refuseConstant(scope, at, unfit, unfit.type);
  return { kind: 'constant', type, value };
}

function refuseConstant(scope: NameScope, at: number, { value }: Constant, scalar: ScalarName): never {
  return scope.fail(at, `the constant ${value} cannot be represented as '${scalarOf(scalar).name}'`);
}

export function convertTo(scope: NameScope, at: number, typed: Typed, type: Type): Typed {
  if (typed.type.name === type.name) return typed;
  if (!converts(typed.type, type))
    scope.fail(at, `cannot convert value of type '${typed.type.name}' to '${type.name}'`);
  return castTo(scope, at, typed, type);
}

/** A conversion that is written out, between types of one shape. An abstract number has to fit. */
export function castTo(scope: NameScope, at: number, typed: Typed, type: Type): Typed {
  const scalar = leafOf(type) as ScalarName;
  const unfit = typed.kind === 'constant' && typed.value.find((it) => !fits(it, scalar));
  if (unfit) refuseConstant(scope, at, unfit, scalar);
  return computed(scope, at, type, [typed], (value) => value.map((it) => it.to(scalar)));
}

function fits(constant: Constant, scalar: ScalarName): boolean {
  const { type, value } = constant;
  if (type === 'float' && scalar === 'f32') return !(Math.abs(value as number) > LARGEST_F32);
  return type !== 'int' || !/^[iu]32$/.test(scalar) || constant.to(scalar).value === value;
}

/** For a value that is needed at run time. */
export function concretize(scope: NameScope, at: number, typed: Typed): Typed {
  return convertTo(scope, at, typed, concreteOf(typed.type));
}
