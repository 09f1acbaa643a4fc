import { isPlainObject, KilnError, show } from '../core/errors.js';
import { type ParameterInfo, parseOptions } from '../core/parameters.js';
import { suggest } from '../core/suggest.js';
import type { ImageNode } from '../graph/nodes.js';
import * as all from './all.js';
import type { Operation, OptionsOf } from './operation.js';

export type Operations = typeof all;
export type OperationName = keyof Operations;

/** One operation and its parameters, as data. */
export type Step = { [Name in OperationName]: { op: Name } & OptionsOf<Operations[Name]> }[OperationName];

/** An operation's declaration, as plain data. */
export interface OperationInfo {
  readonly name: OperationName;
  readonly summary: string;
  readonly parameters: Readonly<Record<string, ParameterInfo>>;
  /** The parameter that may be given without its name. */
  readonly bare?: string;
  /** In Markdown: the formula, and whatever else the summary leaves out. */
  readonly details?: string;
  /** Parameters that show what it does, as a recipe's step would have them. */
  readonly example: Readonly<Record<string, unknown>>;
}

const operations = all as unknown as Readonly<Record<OperationName, Operation>>;

export const OPERATION_NAMES = (Object.keys(all) as OperationName[]).sort();

/** Every operation, in alphabetical order. */
export function listOperations(): OperationInfo[] {
  return OPERATION_NAMES.map((name) => {
    const { summary, details, parameters, bare, example = {} } = operations[name];
    const infos = Object.entries(parameters).map(([key, { info }]) => [key, { ...info }]);
    return { name, summary, details, parameters: Object.fromEntries(infos), bare, example };
  });
}

export function operationNamed(name: unknown): OperationName {
  const known = OPERATION_NAMES.find((candidate) => candidate === name);
  if (known) return known;
  throw new KilnError(
    'unknown-operation',
    `unknown operation ${show(name)}; ${suggest(String(name), OPERATION_NAMES)}`,
  );
}

/** Checks `argument`, an object of parameters or a bare first one, and adds the operation to the graph. */
export function lowerOperation(image: ImageNode, name: OperationName, argument: unknown): ImageNode {
  const operation = operations[name];
  const isBare = operation.bare !== undefined && argument !== undefined && !isPlainObject(argument);
  const options = isBare ? { [operation.bare as string]: argument } : argument;
  return operation.lower(image, parseOptions(name, operation.parameters, options));
}
