// Gives each expression its type.
import type { Expression, Name } from '../../wgsl/expressions.js';
import {
  converts,
  isInteger,
  isList,
  leafOf,
  pointerTo,
  type ScalarName,
  scalarOf,
  type Type,
  vectorOf,
} from '../types.js';
import { applyOperator, bitcast, callBuiltin } from './builtin-calls.js';
import { computed, concretize, convertTo, literalOf } from './constants.js';
import { construct, inferredType } from './constructors.js';
import { NameScope } from './scope.js';
import type { Reference, Routine, Typed } from './tree.js';
import { isTypeName, typeNamed } from './type-names.js';

type Of<Kind> = Extract<Expression, { kind: Kind }>;

export const BOOL = scalarOf('bool');

export function isReference(checked: Typed | Reference): checked is Reference {
  return 'space' in checked;
}

export function loaded(checked: Typed | Reference): Typed {
  return isReference(checked) ? { kind: 'load', type: checked.type, reference: checked } : checked;
}

export function addressOf(reference: Reference): Typed {
  return { kind: 'address', type: pointerTo(reference.space, reference.type), reference };
}

export function checkType(scope: NameScope, written: Expression): Type {
  return typeNamed(scope, written, checkValue);
}

/** With a `type`, the value must have it or be an abstract number that can take it. */
export function checkValue(scope: NameScope, expression: Expression, type?: Type): Typed {
  const typed = loaded(checkExpression(scope, expression));
  return type ? convertTo(scope, expression.at, typed, type) : typed;
}

export function checkExpression(scope: NameScope, expression: Expression): Typed | Reference {
  const { at } = expression;
  switch (expression.kind) {
    case 'literal':
      return literalOf(scope, expression.text, at);
    case 'name':
      return checkName(scope, expression);
    case 'call':
      return checkCall(scope, expression);
    case 'unary':
      return checkUnary(scope, expression);
    case 'binary':
      return checkBinary(scope, expression);
    case 'index':
      return checkIndex(scope, expression);
    case 'member':
      return memberOf(scope, expression, checkBase(scope, expression.base));
  }
}

function checkName(scope: NameScope, { name, at }: Name): Typed | Reference {
  const meaning = scope.find(name, at);
  if (meaning?.kind === 'value') return meaning.value;
  const kind = meaning?.kind ?? (isTypeName(name) && 'type');
  return scope.fail(at, kind ? `'${name}' is a ${kind}, not a value` : `unresolved value '${name}'`);
}

function checkUnary(scope: NameScope, { operator, operand, at }: Of<'unary'>): Typed | Reference {
  const checked = checkExpression(scope, operand);
  if (operator === '*') {
    return checked.kind === 'address' ? checked.reference : scope.fail(at, `'${checked.type.name}' is no pointer`);
  }
  if (operator !== '&') return applyOperator(scope, at, operator, [loaded(checked)]);
  if (!isReference(checked)) return scope.fail(at, 'only a variable has an address');
  const isComponent = checked.kind !== 'variable' && checked.base.type.kind === 'vector';
  return isComponent ? scope.fail(at, "a vector's component has no address") : addressOf(checked);
}

function checkBinary(scope: NameScope, expression: Of<'binary'>): Typed {
  const { operator, at } = expression;
  if (operator === '&&' || operator === '||') return checkLogical(scope, expression);
  return applyOperator(scope, at, operator, [checkValue(scope, expression.left), checkValue(scope, expression.right)]);
}

function checkLogical(scope: NameScope, expression: Of<'binary'>): Typed {
  const { operator } = expression;
  const left = checkValue(scope, expression.left, BOOL);
  const isDecided = left.kind === 'constant' && Boolean(left.value[0].value) === (operator === '||');
  const right = checkValue(isDecided ? new NameScope(scope, { isEvaluated: false }) : scope, expression.right, BOOL);
  if (left.kind === 'constant' && right.kind === 'constant') return isDecided ? left : right;
  return { kind: 'logical', type: BOOL, operator, left, right };
}

/** What stands before a dot or a bracket. A pointer may, for its target. */
export function checkBase(scope: NameScope, base: Expression): Typed | Reference {
  const checked = checkExpression(scope, base);
  return checked.kind === 'address' ? checked.reference : checked;
}

function partOf(scope: NameScope, at: number, base: Typed | Reference, type: Type, offset: number): Typed | Reference {
  if (isReference(base)) return { kind: 'part', type, space: base.space, base, offset };
  return computed(scope, at, type, [base], (value) => value.slice(offset, offset + type.size));
}

function checkIndex(scope: NameScope, expression: Of<'index'>): Typed | Reference {
  const [base, index] = [checkBase(scope, expression.base), checkValue(scope, expression.index)];
  const { at } = expression.index;
  const { type } = base;
  if (!isList(type)) return scope.fail(expression.at, `cannot index type '${type.name}'`);
  if (index.type.kind !== 'scalar' || !isInteger(index.type.scalar)) {
    scope.fail(at, `an index must be an i32 or a u32, got '${index.type.name}'`);
  }
  if (index.kind === 'constant') {
    const place = Number(index.value[0].value);
    const isInside = place >= 0 && place < type.count;
    if (!isInside && scope.isEvaluated) scope.fail(at, `index ${place} out of bounds [0..${type.count - 1}]`);
    return partOf(scope, at, base, type.item, isInside ? place * type.item.size : 0);
  }
  if (isReference(base)) return { kind: 'element', type: type.item, space: base.space, base, index };
  const concrete = concretize(scope, expression.at, base);
  return { kind: 'index', type: (concrete.type as typeof type).item, base: concrete, index };
}

/** The components that a swizzle names. */
export function swizzleOf(scope: NameScope, { name, at }: Of<'member'>, vector: Type): number[] {
  const letters = 'xyzw'.includes(name[0]) ? 'xyzw' : 'rgba';
  const components = Array.from(name, (letter) => letters.slice(0, vector.size).indexOf(letter));
  return components.length > 4 || components.includes(-1)
    ? scope.fail(at, `'${vector.name}' has no '${name}'`)
    : components;
}

export function memberOf(scope: NameScope, expression: Of<'member'>, base: Typed | Reference): Typed | Reference {
  const { name, at } = expression;
  const { type } = base;
  if (type.kind !== 'vector') {
    const member = type.kind === 'struct' ? type.members.find((it) => it.name === name) : undefined;
    return member
      ? partOf(scope, at, base, member.type, member.offset)
      : scope.fail(at, `'${type.name}' has no '${name}'`);
  }
  const components = swizzleOf(scope, expression, type);
  if (components.length === 1) return partOf(scope, at, base, type.item, components[0]);
  const swizzled = vectorOf(leafOf(type) as ScalarName, components.length);
  return computed(scope, at, swizzled, [loaded(base)], (value) => components.map((i) => value[i]));
}

function checkCall(scope: NameScope, call: Of<'call'>): Typed {
  const { callee, at } = call;
  const { name, template } = callee;
  const meaning = scope.find(name, at);
  if (meaning?.kind === 'value') scope.fail(at, `'${name}' is a value, and cannot be called`);
  if (meaning?.kind === 'function') {
    return meaning.routine.result
      ? callRoutine(scope, call, meaning.routine)
      : scope.fail(at, `'${name}' returns nothing`);
  }
  const args = call.args.map((arg) => checkValue(scope, arg));
  if (!meaning && name === 'bitcast' && template.length === 1)
    return bitcast(scope, at, checkType(scope, template[0]), args);
  if (!meaning && !isTypeName(name)) return callBuiltin(scope, at, name, args);
  const inferred = meaning || template.length > 0 ? undefined : inferredType(scope, at, name, args);
  return construct(scope, at, inferred ?? checkType(scope, callee), args);
}

/** One that returns nothing is a statement, whose type is never looked at. */
export function callRoutine(scope: NameScope, { args, at }: Of<'call'>, callee: Routine): Typed {
  const { name, parameters, result = BOOL } = callee;
  if (args.length !== parameters.length)
    scope.fail(
      at,
      `'${name}' takes ${parameters.length} argument${parameters.length === 1 ? '' : 's'}, got ${args.length}`,
    );
  const checked = args.map((arg, i) => {
    const typed = checkValue(scope, arg);
    if (!converts(typed.type, parameters[i].type)) {
      scope.fail(
        arg.at,
        `argument ${i + 1} of '${name}' must be '${parameters[i].type.name}', got '${typed.type.name}'`,
      );
    }
    return convertTo(scope, arg.at, typed, parameters[i].type);
  });
  return { kind: 'call', at, type: result, callee, args: checked };
}
