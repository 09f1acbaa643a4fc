// Users declare parameters as plain data, in the form of `ParameterInfo`, so that those of a pixel function or of a
// built-in operation can be taken over as they are.

import { color } from '../core/color.js';
import { isPlainObject } from '../core/errors.js';
import {
  boolean,
  choice,
  integer,
  invalidParameter,
  matrix,
  Parameter,
  type ParameterInfo,
  parseOptions,
  parseParameter,
  satisfying,
} from '../core/parameters.js';
import { LARGEST_SIDE } from './geometry/sides.js';
import { anotherImage, colorTable, innerSteps } from './inputs.js';
import { integerAmong } from './integer-among.js';
import { length } from './length.js';
import { shapes } from './painting/draw-shapes.js';

/** A parameter of an operation of your own. Any `ParameterInfo` is one too. */
export interface ParameterDeclaration extends Partial<ParameterInfo> {
  /** `number`, `integer`, `length`, `boolean`, `choice`, `text`, `color`, `vec2` to `vec4`, `list`, `matrix`, `steps`, `shapes`, `image` or `lut`. */
  readonly kind: string;
}

type AnyParameter = Parameter<unknown, unknown, boolean>;

export const TEXT = satisfying<string>('text', 'text', (input) => typeof input === 'string');

const KINDS: Readonly<Record<string, (declared: ParameterDeclaration) => AnyParameter>> = {
  number: scalar,
  integer: (declared) => (declared.choices ? integerAmong(declared.choices) : scalar(declared)),
  length: ({ min = -LARGEST_SIDE, max = LARGEST_SIDE }) => unchanged(length(min, max, '')),
  boolean: () => boolean(),
  choice: ({ choices = [] }) => choice(choices),
  text: () => TEXT,
  color: () => unchanged(color()),
  vec2: (declared) => list({ ...declared, length: 2 }),
  vec3: (declared) => list({ ...declared, length: 3 }),
  vec4: (declared) => list({ ...declared, length: 4 }),
  list,
  matrix: () => matrix('equally long rows of numbers', (_rows, columns) => columns > 0, ''),
  steps: () => innerSteps(''),
  shapes: () => unchanged(shapes),
  image: () => anotherImage(''),
  lut: () => unchanged(colorTable('')),
};

const BOUND = satisfying<number>('number', 'a number', Number.isFinite).optional();

const DECLARATION = {
  kind: choice(Object.keys(KINDS)),
  doc: TEXT.default(''),
  default: satisfying<unknown>('any', 'a value', () => true).optional(),
  required: boolean().default(true),
  min: BOUND,
  max: BOUND,
  length: integer(1, 2 ** 30).optional(),
  choices: satisfying<string[]>('list', 'a list of names', isChoices).optional(),
  unit: choice(['px', 'deg', '%']).optional(),
  // It is worded anew, since whoever takes a parameter over may have changed its range.
  expected: TEXT.optional(),
};

/** `owner` is what messages call the parameter. */
export function parameterOf(owner: string, declaration: unknown): AnyParameter {
  if (!isPlainObject(declaration)) throw invalidParameter(owner, 'it', 'an object with a kind', declaration);
  const declared = parseOptions(owner, DECLARATION, declaration);
  const { kind, doc, unit, min = -Infinity, max = Infinity, required, default: fallback } = declared;
  if (min > max) throw invalidParameter(owner, 'max', `at least min, which is ${min}`, max);
  if (kind === 'choice' && !declared.choices) throw invalidParameter(owner, 'choices', 'a list of names', undefined);
  const { info, parse } = KINDS[kind](declared);
  const parameter = new Parameter({ ...info, doc, required, ...(unit && { unit }) }, parse);
  if (fallback === undefined) return parameter;
  if (kind === 'image' || kind === 'lut') throw invalidParameter(owner, 'default', 'left out for an input', fallback);
  return parameter.default(parseParameter(owner, 'default', parameter, fallback));
}

function isChoices(input: unknown): boolean {
  return Array.isArray(input) && input.length > 0 && input.every(TEXT.parse);
}

/** Unlike a built-in number, it may lack either end of its range. */
function scalar({ kind, min, max }: ParameterDeclaration): Parameter<number> {
  const [noun, isOfKind] = kind === 'integer' ? ['a whole number', Number.isInteger] : ['a number', Number.isFinite];
  const range = { ...(min !== undefined && { min }), ...(max !== undefined && { max }) };
  const from = min === undefined ? '' : ` from ${min}`;
  const to = max === undefined ? '' : ` to ${max}`;
  const expected = `${noun}${from}${Boolean(from) === Boolean(to) ? '' : ' up'}${to}`;
  return new Parameter({ kind, expected, ...range }, (input) =>
    typeof input === 'number' && isOfKind(input) && input >= (min ?? input) && input <= (max ?? input)
      ? input
      : undefined,
  );
}

function list(declared: ParameterDeclaration): Parameter<number[]> {
  const { length } = declared;
  const { info, parse } = scalar(declared);
  const expected = `a list${length ? ` of ${length}` : ''}, each ${info.expected}`;
  return new Parameter({ ...info, expected, ...(declared.kind === 'list' && length && { length }) }, (input) => {
    if (!Array.isArray(input) || input.length !== (length ?? input.length)) return undefined;
    const items = Array.from(input, parse);
    return items.every((item) => item !== undefined) ? items : undefined;
  });
}

/** Checks as `parameter` does, and gives the value as it came, so that it can be passed on to other steps. */
function unchanged({ info, parse }: AnyParameter): AnyParameter {
  return new Parameter(info, (input) => (parse(input) === undefined ? undefined : input));
}
