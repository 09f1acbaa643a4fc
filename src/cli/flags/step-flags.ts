import { type Command, Option } from 'commander';
import { show } from '../../core/errors.js';
import type { ParameterInfo } from '../../core/parameters.js';
import { closest } from '../../core/suggest.js';
import { isCustomName } from '../../operations/custom.js';
import { describeOperations, type OperationInfo } from '../../operations/descriptions.js';
import type { OperationTable } from '../../operations/registry.js';
import { UsageError } from '../terminal.js';
import { parsePairs } from './pairs.js';
import { booleanOrText, jsonOr, matrixOrText, numberIn, numberOrText, numbersOrTexts } from './values.js';

type FlagSyntax = Pick<OperationInfo, 'parameters' | 'bare'> & { readonly name: string };

export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function suggestFlag(operations: OperationTable, typed: string): string | undefined {
  return closest(typed, Array.from(operations.keys(), flagOf));
}

/** Adds a flag for each operation. `found` is called with each one's step, in the order of the command line. */
export function addStepFlags(
  command: Command,
  operations: OperationTable,
  found: (step: Record<string, unknown>) => void,
): void {
  for (const operation of describeOperations(operations)) {
    const flag = flagOf(operation.name);
    const takesValue = Object.keys(operation.parameters).length > 0;
    const option = new Option(takesValue ? `${flag} [value]` : flag, operation.summary);
    // The built-in ones are too many for the help, and "kiln ops" lists them.
    command.addOption(isCustomName(operation.name) ? option.helpGroup('Steps from plugins:') : option.hideHelp());
    command.on(`option:${flag.slice(2)}`, (text?: string | null) => found(stepOf(operation, text ?? '')));
  }
}

/** The parser takes a value such as `-30%` or `-90,background=red` for a flag, so each is joined to its step's flag. */
export function withNegativeValuesJoined(words: readonly string[], operations: OperationTable): string[] {
  const withValues = [...operations].filter(([, { parameters }]) => Object.keys(parameters).length > 0);
  const flags = new Set(withValues.map(([name]) => flagOf(name)));
  const joined: string[] = [];
  for (const word of words) {
    const isValue = /^-\.?\d/.test(word) && flags.has(joined.at(-1) ?? '') && !joined.includes('--');
    joined.push(isValue ? `${joined.pop()}=${word}` : word);
  }
  return joined;
}

/** Reads `3`, `sigma=3,border=wrap` or `3,border=wrap`. */
export function stepOf({ name, parameters, bare }: FlagSyntax, text: string): Record<string, unknown> {
  const flag = flagOf(name);
  const plain = (key: string): string => key.replaceAll('-', '').toLowerCase();
  const keys = Object.keys(parameters);
  const normalise = (key: string): string =>
    keys.includes(key) ? key : (keys.find((it) => plain(it) === plain(key)) ?? key);
  const hasSides = 'width' in parameters && 'height' in parameters;
  const pairs = parsePairs(flag, hasSides ? withSidesNamed(text) : text, {
    pattern: '[a-zA-Z][\\w-]*',
    bare,
    normalise,
  });
  if ('scale' in parameters && !isCustomName(name)) moveSharesToScale(flag, pairs);
  const values = Array.from(pairs, ([key, value]) => {
    if (key === undefined || key === 'op') {
      throw new UsageError(`${flag}: expected key=value, got ${show(key ? `${key}=${value}` : value)}`);
    }
    return [key, parseValue(flag, Object.hasOwn(parameters, key) ? parameters[key] : undefined, value.trim())];
  });
  return { op: name, ...Object.fromEntries(values) };
}

const SIDE = '([\\d.]+(?: ?px|%)?)?';
const SIDES = new RegExp(`^\\s*${SIDE} ?(?<!p)[x×] ?${SIDE}(?:\\+(\\d+)\\+(\\d+))?\\s*(?=,|$)`, 'i');

/** Writes out a first value such as `800x600`, `800x`, `x600` or `800x600+10+20`. */
function withSidesNamed(text: string): string {
  const values = SIDES.exec(text)?.slice(1) ?? [];
  const pairs = ['width', 'height', 'x', 'y'].flatMap((key, i) => (values[i] ? `${key}=${values[i]}` : []));
  return pairs.length > 0 ? text.replace(SIDES, pairs.join()) : text;
}

/** Sides that are all the same share of the picture's, as in `50%`, are its scale. */
function moveSharesToScale(flag: string, pairs: Map<string | undefined, string>): void {
  const sides = ['width', 'height'].filter((key) => pairs.has(key));
  const [share, ...others] = new Set(sides.map((key) => pairs.get(key)?.trim()));
  if (!share?.endsWith('%') || pairs.has('scale')) return;
  if (others.length > 0) throw new UsageError(`${flag}: expected one share for both sides, got ${share} and ${others}`);
  for (const key of sides) pairs.delete(key);
  pairs.set('scale', share);
}

/** Text that does not parse is passed on as it is, and the operation then says what it expected. */
function parseValue(flag: string, parameter: ParameterInfo | undefined, text: string): unknown {
  const readNumber = parameter?.unit ? numberIn(parameter.unit) : numberOrText;
  switch (parameter?.kind) {
    case 'number':
    case 'integer':
    case 'length':
      return readNumber(text);
    case 'boolean':
      return booleanOrText(text);
    case 'vec2':
    case 'vec3':
    case 'vec4':
    case 'list':
      return jsonOr(text, () => numbersOrTexts(flag, text, readNumber));
    case 'steps':
    case 'shapes':
      return jsonOr(text, () => text);
    case 'matrix':
      return matrixOrText(flag, text);
    default:
      return text;
  }
}
