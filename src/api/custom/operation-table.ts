// Checks users' declarations, and puts them in a table beside the built-in operations. From there on, no other code
// tells the two apart. It loads only for an engine that is given some.
import { ignore } from '../../core/async/promises.js';
import { isAnyKilnError, isPlainObject, KilnError, reasonOf, show } from '../../core/errors.js';
import { invalidParameter, parseOptions, parseParameter, satisfying } from '../../core/parameters.js';
import type { ImageNode } from '../../graph/nodes.js';
import type { PluginInfo } from '../../operations/custom.js';
import { parameterOf, TEXT } from '../../operations/custom-parameters.js';
import { isImage } from '../../operations/inputs.js';
import { type AnyOperation, BUILT_IN_OPERATIONS, type OperationTable } from '../../operations/registry.js';
import type { Session } from '../../runtime/session.js';
import { KilnImage } from '../image/image.js';

type Apply = (image: KilnImage, values: Record<string, unknown>) => unknown;

/** Each part is in camel case, so that no two names have one flag. */
const NAME = /^[a-z][a-zA-Z\d]*(\.[a-z][a-zA-Z\d]*)+$/;
/** What a flag can write in front of `=`. */
const PARAMETER_NAME = /^(?!op$)[a-zA-Z]\w*$/;

const FUNCTION = satisfying<Apply>('function', 'a function', (input) => typeof input === 'function');
const OBJECT = satisfying<object>('object', 'an object', isPlainObject);

const DECLARATION = {
  name: TEXT,
  summary: TEXT,
  details: TEXT.optional(),
  parameters: OBJECT.default({}),
  bare: TEXT.optional(),
  apply: FUNCTION,
  step: FUNCTION.optional(),
  plugin: OBJECT.optional(),
};

/** The built-in operations, and then these. */
export function tableWith(declarations: readonly unknown[]): OperationTable {
  const table = new Map(BUILT_IN_OPERATIONS);
  for (const declaration of declarations) {
    const file = (declaration as { plugin?: PluginInfo } | undefined)?.plugin?.files[0];
    try {
      const name = freeNameOf(declaration, table);
      table.set(name, operationOf(name, declaration));
    } catch (error) {
      throw new KilnError('invalid-operation', `${file ?? 'createEngine'}: ${reasonOf(error)}`);
    }
  }
  return table;
}

function freeNameOf(declaration: unknown, table: OperationTable): string {
  if (!isPlainObject(declaration)) throw new Error(`expected what customOperation() returns, got ${show(declaration)}`);
  const name = parseParameter('an operation', 'name', TEXT, declaration.name);
  const taken = table.get(name);
  if (NAME.test(name) && !taken) return name;
  if (NAME.test(name)) {
    throw new Error(`the name ${show(name)} is taken by ${taken?.plugin?.files[0] ?? 'another of the operations'}`);
  }
  if (NAME.test(`my.${name}`) && !name.includes('.')) {
    const owner = taken
      ? 'taken by a built-in operation'
      : "kept for Kiln's own operations and flags, as it has no dot";
    throw new Error(`the name ${show(name)} is ${owner}; give yours a prefix, as in "my.${name}"`);
  }
  throw invalidParameter('an operation', 'name', 'a prefix, a dot and a name in camel case, as in "my.softGlow"', name);
}

function operationOf(name: string, declaration: unknown): AnyOperation {
  const { summary, details, bare, apply, plugin, ...declared } = parseOptions(name, DECLARATION, declaration);
  const entries = Object.entries(declared.parameters).map(([key, parameter]) => {
    if (PARAMETER_NAME.test(key)) return [key, parameterOf(`${name}: ${key}`, parameter)] as const;
    throw invalidParameter(name, "a parameter's name", 'a letter and then letters, digits or _, but not "op"', key);
  });
  const keys = entries.map(([key]) => key);
  if (bare !== undefined && !keys.includes(bare)) throw invalidParameter(name, 'bare', 'one of its parameters', bare);
  const imageKeys = entries.filter(([, { info }]) => info.kind === 'image').map(([key]) => key);
  return {
    ...{ summary, details, bare, parameters: Object.fromEntries(entries), plugin: plugin as PluginInfo | undefined },
    lowerIn(scope, node, values) {
      const imageOf = (it: unknown): KilnImage => new KilnImage(scope as Session, it as ImageNode);
      for (const key of imageKeys) values[key] &&= imageOf(values[key]);
      const result = call(name, () => apply.call(declaration, imageOf(node), values));
      if (isImage(result) && result.session === scope) return result.node;
      throw new KilnError('operation-failed', `${name}: ${describeResult(result)}`);
    },
  };
}

function describeResult(result: unknown): string {
  if (isImage(result)) return "apply gave another engine's image; make the result from the image that it is given";
  if (!(result instanceof Promise)) return `apply must give an image, got ${show(result)}`;
  result.catch(ignore);
  return 'apply must give an image, got a promise; it cannot be async';
}

/** Far more than the levels of any pyramid, and far less than the stack holds. */
const DEEPEST = 64;
/** It is no `KilnError`, so that the steps that it passes through do not each put their place in front of it. */
class TooDeep extends Error {}
/** How many operations are running, one within the other. They are synchronous, so one count serves all engines. */
let depth = 0;

function call(name: string, apply: () => unknown): unknown {
  if (depth === DEEPEST)
    throw new TooDeep(`operations are nested over ${DEEPEST} deep; does ${name} call itself for ever?`);
  depth++;
  try {
    return apply();
  } catch (error) {
    if (error instanceof TooDeep && depth > 1) throw error;
    const code = isAnyKilnError(error) ? error.code : 'operation-failed';
    throw new KilnError(code, `${name}: ${reasonOf(error)}`, { cause: error });
  } finally {
    depth--;
  }
}
