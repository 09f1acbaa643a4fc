// Declarations of values and variables, and assignments to them.
import type { Expression } from '../../wgsl/expressions.js';
import type { Binding, Statement } from '../../wgsl/statements.js';
import { isInteger, type Type } from '../types.js';
import { applyOperator } from './builtin-calls.js';
import { concretize, convertTo, literalOf } from './constants.js';
import {
  addressOf,
  BOOL,
  checkBase,
  checkExpression,
  checkType,
  checkValue,
  isReference,
  loaded,
  memberOf,
  swizzleOf,
} from './expressions.js';
import type { NameScope } from './scope.js';
import { type Action, type Named, NEXT, type Reference, type Typed } from './tree.js';
import { storable } from './type-names.js';

/** A binding's type, and its value if it has one. Only a `const` may stay abstract. */
export function checkInitializer(scope: NameScope, binding: Binding): { type: Type; value?: Typed } {
  const type = binding.type && checkType(scope, binding.type);
  const given = binding.value && checkValue(scope, binding.value, type);
  const value = given && binding.kind !== 'const' ? concretize(scope, binding.at, given) : given;
  if (binding.kind === 'const') constantIn(scope, binding.value as Expression, value as Typed);
  const result = value?.type ?? (type as Type);
  return { type: binding.kind === 'let' ? result : storable(scope, binding.at, result), value };
}

export function constantIn(scope: NameScope, { at }: Expression, typed: Typed): Extract<Typed, { kind: 'constant' }> {
  return typed.kind === 'constant'
    ? typed
    : scope.fail(at, 'expected a constant, got a value that is known only at run time');
}

export function checkAssertion(scope: NameScope, condition: Expression): void {
  const [truth] = constantIn(scope, condition, checkValue(scope, condition, BOOL)).value;
  if (!truth.value) scope.fail(condition.at, 'const assertion failed');
}

export function variableOf(named: Named, space: string): Reference {
  return { kind: 'variable', type: named.type, space, named };
}

/** What the name of a `let` or of a parameter stands for. */
export function valueOfNamed(named: Named): Typed {
  const { type } = named;
  if (type.kind !== 'pointer') return { kind: 'named', type, named };
  return addressOf({ kind: 'variable', type: type.target, space: type.space, named });
}

/** A `const` leaves nothing to do at run time. */
export function checkBinding(scope: NameScope, binding: Binding): Action[] {
  const { kind, name, at, template } = binding;
  if (template.some((it) => it !== 'function')) scope.fail(at, `a function cannot declare a var<${template}>`);
  const { type, value } = checkInitializer(scope, binding);
  const named = { name, type };
  scope.declare(
    name,
    at,
    kind === 'const' ? (value as Typed) : kind === 'let' ? valueOfNamed(named) : variableOf(named, 'function'),
  );
  return kind === 'const' ? [] : [{ kind, named, value: value as Typed, exits: NEXT }];
}

export function checkAssignment(scope: NameScope, statement: Extract<Statement, { kind: 'assign' }>): Action[] {
  const { target: written, operator, at } = statement;
  const given = statement.value ? checkValue(scope, statement.value) : literalOf(scope, '1', at);
  if (written.kind === 'name' && written.name === '_' && operator === '=') {
    return [{ kind: 'evaluate', value: given, exits: NEXT }];
  }
  const base = written.kind === 'member' ? checkBase(scope, written.base) : undefined;
  const swizzle =
    written.kind === 'member' && base?.type.kind === 'vector' && written.name.length > 1 ? written : undefined;
  const reference = swizzle && base ? base : checkExpression(scope, written);
  if (!isReference(reference)) return scope.fail(at, 'only a variable can be assigned to; declare it with var');
  if (/^(uniform|storage)$/.test(reference.space)) scope.fail(at, 'this variable is read-only');
  const components = swizzle && swizzleOf(scope, swizzle, reference.type);
  if (components && new Set(components).size < components.length) scope.fail(at, 'a component is assigned to twice');

  // The target is worked out once, and before the value.
  const pointer = addressOf(reference);
  const named = { name: 'target', type: pointer.type };
  const target = { ...variableOf(named, reference.space), type: reference.type };
  const old = loaded(swizzle ? memberOf(scope, swizzle, target) : target);
  if (!statement.value && !(old.type.kind === 'scalar' && isInteger(old.type.scalar))) {
    scope.fail(at, `${operator} needs an i32 or a u32, got '${old.type.name}'`);
  }
  const result = operator === '=' ? given : applyOperator(scope, at, operator.slice(0, -1), [old, given]);
  return [
    { kind: 'let', named, value: pointer, exits: NEXT },
    {
      kind: 'assign',
      target,
      components,
      value: convertTo(scope, statement.value?.at ?? at, result, old.type),
      exits: NEXT,
    },
  ];
}
