import { isPlainObject, KilnError, show } from './errors.js';
import type { Matrix } from './matrix.js';
import { suggest } from './suggest.js';

/** What a parameter accepts, as plain data: enough to build a control, a flag or a page of the manual. */
export interface ParameterInfo {
  /** `number`, `integer`, `boolean`, `choice`, `matrix`, or another kind that `expected` explains. */
  readonly kind: string;
  readonly doc: string;
  /** Completes the sentence "It must be …". */
  readonly expected: string;
  readonly required: boolean;
  readonly default?: unknown;
  readonly min?: number;
  readonly max?: number;
  /** How many numbers a `list` has. */
  readonly length?: number;
  readonly choices?: readonly string[];
  /** What a flag may write after the number. With `%`, 1 is 100%. */
  readonly unit?: 'px' | 'deg' | '%';
}

/** A parameter that callers write as `Input`, and that the code behind it receives as `Value`. */
export class Parameter<Input, Value = Input, Required extends boolean = true> {
  /** Never set: it carries the type arguments to `InputsOf`. */
  declare readonly types: { input: Input; value: Value; required: Required };
  readonly info: ParameterInfo;
  /** Gives undefined for a value that it refuses. */
  readonly parse: (input: unknown) => Value | undefined;

  constructor(
    info: Omit<ParameterInfo, 'required' | 'doc'> & Partial<ParameterInfo>,
    parse: (input: unknown) => Value | undefined,
  ) {
    this.info = { required: true, doc: '', ...info };
    this.parse = parse;
  }

  default(input: Input): Parameter<Input, Value, false> {
    return new Parameter({ ...this.info, required: false, default: input }, this.parse);
  }

  in(unit: ParameterInfo['unit']): Parameter<Input, Value, Required> {
    return new Parameter({ ...this.info, unit }, this.parse);
  }

  optional(): Parameter<Input, Value | undefined, false> {
    return new Parameter({ ...this.info, required: false }, this.parse);
  }
}

export type Schema = Readonly<Record<string, Parameter<unknown, unknown, boolean>>>;

/** The object that a caller passes. */
export type InputsOf<S extends Schema> = {
  [K in keyof S as S[K]['types']['required'] extends true ? K : never]: S[K]['types']['input'];
} & {
  [K in keyof S as S[K]['types']['required'] extends true ? never : K]?: S[K]['types']['input'];
};

/** That object once it is checked, with its defaults filled in. */
export type ValuesOf<S extends Schema> = { [K in keyof S]: S[K]['types']['value'] };

// A `doc` is for what users see listed: the parameters of operations and of pixel functions. Options need none.

export function number(min: number, max: number, doc = ''): Parameter<number> {
  return new Parameter({ kind: 'number', doc, min, max, expected: `a number from ${min} to ${max}` }, (input) =>
    typeof input === 'number' && input >= min && input <= max ? input : undefined,
  );
}

export function integer(min: number, max: number, doc = ''): Parameter<number> {
  const inRange = number(min, max, doc).parse;
  return new Parameter({ kind: 'integer', doc, min, max, expected: `a whole number from ${min} to ${max}` }, (input) =>
    Number.isInteger(input) ? inRange(input) : undefined,
  );
}

export function boolean(doc = ''): Parameter<boolean> {
  return satisfying('boolean', 'true or false', (input) => typeof input === 'boolean', doc);
}

export function choice<const T extends string>(choices: readonly T[], doc = ''): Parameter<T> {
  const expected = `one of ${choices.join(', ')}`;
  return new Parameter({ kind: 'choice', doc, choices, expected }, (input) =>
    choices.find((name) => lowerCased(name) === lowerCased(input)),
  );
}

/** Choices may be written in any case. */
export function lowerCased(input: unknown): unknown {
  return typeof input === 'string' ? input.toLowerCase() : input;
}

const LARGEST_ENTRY = 1e9;

export function isEntry(entry: unknown): boolean {
  return typeof entry === 'number' && Math.abs(entry) <= LARGEST_ENTRY;
}

export function triple(doc: string): Parameter<readonly number[]> {
  return new Parameter({ kind: 'vec3', doc, expected: 'three numbers' }, (input) =>
    Array.isArray(input) && input.length === 3 && [...input].every(isEntry) ? [...input] : undefined,
  );
}

/** Two to four numbers in one range. */
export function vector(length: 2 | 3 | 4, min: number, max: number, doc: string): Parameter<readonly number[]> {
  const inRange = number(min, max).parse;
  const expected = `${length} numbers from ${min} to ${max}`;
  return new Parameter({ kind: `vec${length}`, doc, min, max, expected }, (input) =>
    Array.isArray(input) && input.length === length && [...input].every((it) => inRange(it) !== undefined)
      ? [...input]
      : undefined,
  );
}

/** Equally long rows of finite numbers, whose shape `fits` accepts and `shape` describes. */
export function matrix(
  shape: string,
  fits: (rows: number, columns: number) => boolean,
  doc: string,
): Parameter<Matrix> {
  return new Parameter({ kind: 'matrix', doc, expected: shape }, (input) => {
    if (!Array.isArray(input) || !Array.isArray(input[0]) || !fits(input.length, input[0].length)) return undefined;
    // Images are lazy, so the rows are copied: the caller may change them before they are used.
    const rows = Array.from(input, (row): number[] => (Array.isArray(row) ? Array.from(row) : []));
    return rows.every((row) => row.length === rows[0].length && row.every(isEntry)) ? rows : undefined;
  });
}

/** Any value that passes a test, unchanged. */
export function satisfying<T>(
  kind: string,
  expected: string,
  accepts: (input: unknown) => boolean,
  doc = '',
): Parameter<T> {
  return new Parameter({ kind, doc, expected }, (input) => (accepts(input) ? (input as T) : undefined));
}

/** The error for `name`, a parameter of the function or operation `owner`. */
export function invalidParameter(owner: string, name: string, expected: string, got: unknown): KilnError {
  return new KilnError('invalid-parameter', `${owner}: ${name} must be ${expected}, got ${show(got)}`);
}

export function parseParameter<Value>(
  owner: string,
  name: string,
  parameter: Parameter<unknown, Value, boolean>,
  input: unknown,
): Value {
  const { required, expected } = parameter.info;
  const given = input === undefined ? parameter.info.default : input;
  if (given === undefined) {
    if (!required) return undefined as Value;
    throw new KilnError('invalid-parameter', `${owner}: ${name} is missing; it must be ${expected}`);
  }
  const value = parameter.parse(given);
  if (value === undefined) throw invalidParameter(owner, name, expected, given);
  return value;
}

/** Checks an object of options. Unknown keys are refused, since they are nearly always typing mistakes. */
export function parseOptions<S extends Schema>(owner: string, schema: S, input: unknown = {}): ValuesOf<S> {
  if (!isPlainObject(input)) throw invalidParameter(owner, 'the options', 'an object', input);
  for (const key of Object.keys(input)) {
    if (Object.hasOwn(schema, key)) continue;
    const advice = suggest(key, Object.keys(schema));
    throw new KilnError('invalid-parameter', `${owner}: unknown parameter ${show(key)}; ${advice}`);
  }
  const values: Record<string, unknown> = {};
  for (const name in schema)
    values[name] = parseParameter(owner, name, schema[name], Object.hasOwn(input, name) ? input[name] : undefined);
  return values as ValuesOf<S>;
}
