// Checks a function's control flow, and notes the ways in which each statement may end.
import type { Expression } from '../../wgsl/expressions.js';
import type { Statement } from '../../wgsl/statements.js';
import { scalarOf, type Type } from '../types.js';
import { checkAssertion, checkAssignment, checkBinding, constantIn } from './bindings.js';
import { convertTo } from './constants.js';
import { commonScalar } from './constructors.js';
import { BOOL, callRoutine, checkValue } from './expressions.js';
import { NameScope } from './scope.js';
import { type Action, type Block, BREAK, CONTINUE, type Loop, NEXT, RETURN } from './tree.js';

type Of<Kind> = Extract<Statement, { kind: Kind }>;

/** What a statement may do where it stands. */
export interface Context {
  /** The function's. */
  readonly result?: Type;
  /** The exits that lead somewhere. */
  readonly allowed: number;
}

/** The statements declare their names in `scope` itself. */
export function checkBlock(scope: NameScope, body: readonly Statement[], context: Context): Block {
  return blockOf(body.flatMap((statement) => checkStatement(scope, statement, context)));
}

function blockOf(actions: readonly Action[]): Block {
  const statements: Action[] = [];
  let exits = NEXT;
  for (const action of actions) {
    if (!(exits & NEXT)) break;
    statements.push(action);
    exits = (exits & ~NEXT) | action.exits;
  }
  return { statements, exits };
}

function checkStatement(scope: NameScope, statement: Statement, context: Context): Action[] {
  const inner = (body: readonly Statement[]): Block => checkBlock(new NameScope(scope), body, context);
  switch (statement.kind) {
    case 'var':
    case 'let':
    case 'const':
      return checkBinding(scope, statement);
    case 'assign':
      return checkAssignment(scope, statement);
    case 'const_assert':
      checkAssertion(scope, statement.value);
      return [];
    case 'call':
      return [checkCallStatement(scope, statement.value)];
    case 'block':
      return [actionOf(inner(statement.body))];
    case 'if': {
      const condition = checkValue(scope, statement.condition, BOOL);
      const [body, otherwise] = [inner(statement.body), inner(statement.otherwise)];
      return [{ kind: 'if', condition, body, otherwise, exits: body.exits | otherwise.exits }];
    }
    case 'switch':
      return [checkSwitch(scope, statement, context)];
    case 'loop':
      return [checkLoop(new NameScope(scope), statement, context)];
    case 'for':
      return [checkFor(new NameScope(scope), statement, context)];
    case 'break if':
      return scope.fail(statement.at, "'break if' must be the last statement of a continuing block");
    case 'discard':
      return scope.fail(statement.at, "'discard' cannot be used here; return a transparent colour");
    default:
      return [checkJump(scope, statement, context)];
  }
}

function actionOf(body: Block): Action {
  return { kind: 'block', body, exits: body.exits };
}

function checkCallStatement(scope: NameScope, call: Expression): Action {
  const meaning = call.kind === 'call' ? scope.find(call.callee.name, call.at) : undefined;
  if (call.kind === 'call' && meaning?.kind === 'function' && !meaning.routine.mustUse) {
    return { kind: 'evaluate', value: callRoutine(scope, call, meaning.routine), exits: NEXT };
  }
  checkValue(scope, call);
  return scope.fail(call.at, 'the result of this call is not used');
}

function checkJump(scope: NameScope, statement: Statement, { result, allowed }: Context): Action {
  const kind = statement.kind as 'return' | 'break' | 'continue';
  const exits = { return: RETURN, break: BREAK, continue: CONTINUE }[kind];
  if (!(allowed & exits)) scope.fail(statement.at, `'${kind}' cannot be used here`);
  if (statement.kind !== 'return') return { kind, exits };
  const { value, at } = statement;
  if (!value !== !result) scope.fail(at, `this function returns ${result ? `'${result.name}'` : 'nothing'}`);
  return { kind: 'return', value: value && checkValue(scope, value, result), exits };
}

function checkSwitch(scope: NameScope, { selector, clauses, at }: Of<'switch'>, context: Context): Action {
  const isDefault = (it: Expression): boolean => it.kind === 'name' && it.name === 'default';
  const all = clauses.flatMap(({ selectors }) => selectors);
  if (all.filter(isDefault).length !== 1) scope.fail(at, 'a switch needs exactly one default');
  const given = [selector, ...all.filter((it) => !isDefault(it))].map((it) => checkValue(scope, it));
  const type = scalarOf(
    commonScalar(given, ['i32', 'u32']) ?? scope.fail(at, 'a switch and its cases must all be i32, or all u32'),
  );
  const seen = new Set<unknown>();
  const cases = clauses.map(({ selectors, body }) => {
    const values = selectors.flatMap((it) => {
      if (isDefault(it)) return [];
      const [value] = constantIn(scope, it, checkValue(scope, it, type)).value;
      if (seen.has(value.value)) scope.fail(it.at, `duplicate case ${value.value}`);
      seen.add(value.value);
      return [value];
    });
    const checked = checkBlock(new NameScope(scope), body, { ...context, allowed: context.allowed | BREAK });
    return { values, isDefault: selectors.some(isDefault), body: checked };
  });
  const exits = cases.reduce((all, { body }) => all | body.exits, 0);
  return { kind: 'switch', selector: convertTo(scope, selector.at, given[0], type), cases, exits: afterBreak(exits) };
}

function afterBreak(exits: number): number {
  return exits & BREAK ? (exits & ~BREAK) | NEXT : exits;
}

function inLoop(context: Context): Context {
  return { ...context, allowed: context.allowed | BREAK | CONTINUE };
}

function checkLoop(scope: NameScope, statement: Of<'loop'>, context: Context): Action {
  const actions = statement.body.map((it) => checkStatement(scope, it, inLoop(context)));
  const firstContinue = actions.findIndex((some) => some.some(({ exits }) => exits & CONTINUE));
  const skippable = firstContinue < 0 ? [] : statement.body.slice(firstContinue + 1);
  const continuingScope = new NameScope({
    fail: (at, message) => scope.fail(at, message),
    find: (name, at) =>
      skippable.some((it) => 'name' in it && it.name === name)
        ? scope.fail(at, `a continue skips the declaration of '${name}'`)
        : scope.find(name, at),
  });
  const last = statement.continuing.at(-1);
  const exit = last?.kind === 'break if' ? last.value : undefined;
  const continuing = checkBlock(continuingScope, statement.continuing.slice(0, exit && -1), { allowed: 0 });
  const breakIf = exit && checkValue(continuingScope, exit, BOOL);
  return loopOf(scope, statement.at, { kind: 'loop', body: blockOf(actions.flat()), continuing, breakIf });
}

function checkFor(scope: NameScope, statement: Of<'for'>, context: Context): Action {
  const start = statement.start.flatMap((it) => checkStatement(scope, it, context));
  let hasCall = false;
  const head = new NameScope({
    fail: (at, message) => scope.fail(at, message),
    find(name, at) {
      const meaning = scope.find(name, at);
      hasCall ||= meaning?.kind === 'function';
      return meaning;
    },
  });
  const condition = statement.condition && checkValue(head, statement.condition, BOOL);
  if (statement.update.some((it) => 'name' in it))
    scope.fail(statement.update[0].at, 'expected an assignment or a call');
  const continuing = checkBlock(head, statement.update, context);
  const body = blockOf([actionOf(checkBlock(new NameScope(scope), statement.body, inLoop(context)))]);
  const counter = start[0]?.kind === 'var' && !hasCall ? start[0].named : undefined;
  const loop = loopOf(scope, statement.at, { kind: 'loop', condition, body, continuing, counter });
  return actionOf(blockOf([...start, loop]));
}

function loopOf(scope: NameScope, at: number, loop: Loop): Action {
  const { condition, body, breakIf } = loop;
  const exits = afterBreak((body.exits & (BREAK | RETURN)) | (condition || breakIf ? BREAK : 0));
  return exits ? { ...loop, exits } : scope.fail(at, 'this loop does not exit');
}
