import { type Command, Option } from 'commander';
import { show } from '../../core/errors.js';
import type { ParameterInfo } from '../../core/parameters.js';
import { closest } from '../../core/suggest.js';
import { listOperations, OPERATION_NAMES, type OperationInfo } from '../../operations/registry.js';
import { numberOrText } from '../common.js';
import { UsageError } from '../terminal.js';
import { parsePairs } from './pairs.js';

export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function suggestFlag(typed: string): string | undefined {
  return closest(typed, OPERATION_NAMES.map(flagOf));
}

/** Adds a flag for each operation. `found` is called with each one's step, in the order of the command line. */
export function addStepFlags(command: Command, found: (step: Record<string, unknown>) => void): void {
  for (const operation of listOperations()) {
    const flag = flagOf(operation.name);
    const takesValue = Object.keys(operation.parameters).length > 0;
    command.addOption(new Option(takesValue ? `${flag} [value]` : flag).hideHelp());
    command.on(`option:${flag.slice(2)}`, (text?: string | null) => found(stepOf(operation, text ?? '')));
  }
}

/** Reads `3`, `sigma=3,border=wrap` or `3,border=wrap`. */
export function stepOf({ name, parameters, bare }: OperationInfo, text: string): Record<string, unknown> {
  const flag = flagOf(name);
  const pairs = parsePairs(flag, text, { pattern: '[a-zA-Z][\\w-]*', bare, normalise: camelCase });
  const values = Array.from(pairs, ([key, value]) => {
    if (key === undefined || key === 'op') {
      throw new UsageError(`${flag}: expected key=value, got ${show(key ? `${key}=${value}` : value)}`);
    }
    return [key, parseValue(Object.hasOwn(parameters, key) ? parameters[key] : undefined, value.trim())];
  });
  return { op: name, ...Object.fromEntries(values) };
}

function camelCase(key: string): string {
  return key.replace(/-([a-z])/g, (_, letter: string) => letter.toUpperCase());
}

/** Text that does not parse is passed on as it is, and the operation then says what it expected. */
function parseValue(parameter: ParameterInfo | undefined, text: string): unknown {
  switch (parameter?.kind) {
    case 'number':
    case 'integer':
      return numberOrText(text);
    case 'boolean':
      return text === 'true' || (text === 'false' ? false : text);
    case 'matrix':
      return parseMatrix(text);
    default:
      return text;
  }
}

/** Reads JSON, or rows such as `1 2 1 / 2 4 2 / 1 2 1`. */
function parseMatrix(text: string): unknown {
  if (!text.startsWith('['))
    return text.split(/[/;]/).map((row) =>
      row
        .trim()
        .split(/[\s,]+/)
        .map(numberOrText),
    );
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
