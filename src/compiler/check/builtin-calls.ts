// Uses of operators and of built-in functions.
import { closest } from '../../core/suggest.js';
import { BIT_FUNCTIONS } from '../builtins/bits.js';
import { MATHS_FUNCTIONS } from '../builtins/maths.js';
import { BINARY_OPERATORS, UNARY_OPERATORS } from '../builtins/operators.js';
import { type Overload, resolve } from '../builtins/overloads.js';
import type { Constant } from '../scalar.js';
import { isFloat, leafOf, type ScalarName, type Type, withLeaf } from '../types.js';
import { computed, concretize, convertTo } from './constants.js';
import { typesOf } from './constructors.js';
import type { NameScope } from './scope.js';
import type { Typed } from './tree.js';

const FUNCTIONS = new Map(Object.entries({ ...MATHS_FUNCTIONS, ...BIT_FUNCTIONS }));
/** WGSL has these, but they need memory or threads that a function of one pixel or element does not have. */
const LEFT_OUT = /^(atomic|dpd[xy]|fwidth|quad|subgroup|texture|workgroup|storageBarrier|arrayLength)/;

export function callBuiltin(scope: NameScope, at: number, name: string, args: readonly Typed[]): Typed {
  const forms = FUNCTIONS.get(name);
  if (forms) return use(scope, at, name, forms, args, `no matching call to '${name}(${typesOf(args)})'`);
  if (LEFT_OUT.test(name)) scope.fail(at, `'${name}' is a built-in function that cannot be used here`);
  const likeliest = closest(name, [...FUNCTIONS.keys()]);
  return scope.fail(at, `unresolved call target '${name}'${likeliest ? `; did you mean ${likeliest}?` : ''}`);
}

export function applyOperator(scope: NameScope, at: number, operator: string, args: readonly Typed[]): Typed {
  const forms = (args.length === 1 ? UNARY_OPERATORS : BINARY_OPERATORS)[operator];
  return use(scope, at, operator, forms, args, `no matching overload for 'operator ${operator} (${typesOf(args)})'`);
}

function use(
  scope: NameScope,
  at: number,
  name: string,
  forms: readonly Overload[],
  args: readonly Typed[],
  refusal: string,
): Typed {
  const isConstant = args.every(({ kind }) => kind === 'constant');
  const types = args.map(({ type }) => type);
  const { parameters, result, compute } = resolve(forms, types, isConstant) ?? scope.fail(at, refusal);
  const converted = args.map((arg, i) => convertTo(scope, at, arg, parameters[i]));
  const mistake = mistakeIn(
    name,
    converted.map((it) => (it.kind === 'constant' ? it.value : [])),
    leafOf(parameters[0]),
  );
  return mistake && scope.isEvaluated ? scope.fail(at, mistake) : computed(scope, at, result, converted, compute);
}

/** What has a defined result at run time, but which WGSL refuses in constants. Other arguments come as empty lists. */
function mistakeIn(name: string, constants: readonly (readonly Constant[])[], scalar?: ScalarName): string | undefined {
  const [first, second, third] = constants.map((value) => value.map((it) => it.value));
  if (/^[/%]$/.test(name) && !isFloat(scalar) && second.includes(0n)) return 'integer division by zero';
  if (/^(<<|>>)$/.test(name)) {
    const width = scalar === 'int' ? 64 : 32;
    if (second.some((bits) => bits >= width)) return `a shift must be by less than ${width} bits`;
    const isLost = (it: Constant, i: number): boolean =>
      (it.shl(constants[1][i]).shr(constants[1][i]) as Constant).value !== it.value;
    if (name === '<<' && second.length > 0 && constants[0].some(isLost)) return 'this shift to the left overflows';
  }
  if (name === 'clamp' && second.some((low, i) => low > third[i])) return "clamp's low end is above its high end";
  if (name === 'smoothstep' && first.some((low, i) => low === second[i])) return "smoothstep's edges are equal";
  if (/^(extract|insert)Bits$/.test(name)) {
    const [[offset], [count]] = constants.slice(-2);
    if (offset && count && Number(offset.value) + Number(count.value) > 32) return 'offset + count must be at most 32';
  }
  return undefined;
}

export function bitcast(scope: NameScope, at: number, type: Type, args: readonly Typed[]): Typed {
  const scalar = leafOf(type) as ScalarName;
  const isWords = (it: Type): boolean => /^(scalar|vector)$/.test(it.kind) && leafOf(it) !== 'bool';
  if (args.length !== 1 || !isWords(type) || !isWords(args[0].type) || args[0].type.size !== type.size) {
    scope.fail(at, `no matching call to 'bitcast<${type.name}>(${typesOf(args)})'`);
  }
  const [given] = args;
  // An abstract integer may be too large for the i32 that it would otherwise become.
  const isUnsigned = leafOf(given.type) === 'int' && scalar === 'u32';
  const words = isUnsigned ? convertTo(scope, at, given, withLeaf(type, 'u32')) : concretize(scope, at, given);
  return computed(scope, at, type, [words], (value) => value.map((it) => it.as(scalar)));
}
