// Operations' declarations as plain data, from which help, controls and the reference page are made.
import type { ParameterInfo } from '../core/parameters.js';
import type { CustomName } from './custom.js';
import type { OperationName, OperationTable } from './registry.js';

/** An operation's declaration, as plain data. */
export interface OperationInfo {
  readonly name: OperationName | CustomName;
  readonly summary: string;
  readonly parameters: Readonly<Record<string, ParameterInfo>>;
  /** The parameter that may be given without its name. */
  readonly bare?: string;
  /** In Markdown: the formula, and whatever else the summary leaves out. */
  readonly details?: string;
  /** Parameters that show what it does, as a recipe's step would have them. */
  readonly example: Readonly<Record<string, unknown>>;
  /** For a filter, how many pixels away it may read, unless the engine's `maxRadius` says otherwise. */
  readonly maxRadius?: number;
}

/**
 * Empty but in a page, where the build moves the declarations' prose here and leaves its numbers, so that only a page
 * that lists operations loads it (scripts/lib/lift-prose.mjs).
 */
const LIFTED_PROSE: readonly unknown[] = [];

function prose<Text>(text: Text): Text {
  return typeof text === 'number' ? (LIFTED_PROSE[text] as Text) : text;
}

export function describeOperations(operations: OperationTable): OperationInfo[] {
  return Array.from(operations, ([name, { summary, details, parameters, bare, radius, example = {} }]) => {
    const infos = Object.entries(parameters).map(([key, { info }]) => [key, { ...info, doc: prose(info.doc) }]);
    return {
      name: name as OperationInfo['name'],
      summary: prose(summary),
      details: prose(details),
      parameters: Object.fromEntries(infos),
      bare,
      example: prose(example),
      maxRadius: radius?.limit,
    };
  });
}
