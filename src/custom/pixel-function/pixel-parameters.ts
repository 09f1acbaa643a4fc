import { boolean, Parameter } from '../../core/parameters.js';
import { attributeOf, compact, type Declaration, type ParsedSource, readList } from '../../wgsl/declarations.js';
import { evaluateCount } from '../../wgsl/evaluate.js';
import { numberOf, type Token } from '../../wgsl/tokens.js';
import { errorAt } from '../../wgsl/user-source.js';
import { SCALARS, type Scalar } from '../scalars.js';

/** A checked value for a pixel function's parameter. A list of vectors is one flat list of their numbers. */
export type ParameterValue = number | boolean | readonly number[];

/** A `var<uniform>` of a pixel function. */
export interface PixelParameter {
  readonly name: string;
  /** For a list, that of its items. */
  readonly type: string;
  /** How many numbers a list's items have. */
  readonly listOf?: number;
  readonly parameter: Parameter<ParameterValue, ParameterValue, boolean>;
}

type Range = { min: number; max: number } | undefined;

const TYPE = /^(?:bool|([fiu])32|vec([234])([fiu]))$/;
const LONGEST_LIST = 2 ** 16;

/** Reads a declaration such as `@range(0, 1) var<uniform> amount: f32 = 0.5;`. */
export function readParameter(source: ParsedSource, declaration: Declaration): PixelParameter {
  const { name, value } = declaration;
  const isList = compact(declaration.type).startsWith('array<');
  const [item, count] = isList ? readList(source, declaration.type, 1).args : [declaration.type];
  const type = compact(item ?? []);
  const [isKnown, letter, width = 1, vectorLetter] = TYPE.exec(type) ?? [];
  const scalar = SCALARS[`${letter ?? vectorLetter}32`];
  const { index } = declaration.type[0] ?? declaration.tokens[0];
  if (!isKnown || (isList && !(scalar && count))) {
    const expected =
      'a bool, f32, i32, u32, a vector of numbers, or an array of those numbers or vectors with a length';
    throw errorAt(source, index, `the parameter ${name} must be ${expected}`);
  }
  const doc = commentAbove(source, declaration);
  const shape = [...(isList ? [lengthOf(source, count)] : []), ...(width === 1 ? [] : [Number(width)])];
  const parameter: PixelParameter['parameter'] = scalar
    ? numeric(scalar, isList ? 'list' : `vec${width}`, shape, readRange(source, declaration), doc)
    : boolean(doc);
  const described = { name, type, listOf: isList ? Number(width) : undefined };
  if (value.length === 0) return { ...described, parameter };
  const initial = parameter.parse(literalOf(source, value));
  if (initial !== undefined) return { ...described, parameter: parameter.default(initial) };
  throw errorAt(source, value[0].index, `the default of ${name} must be written out as ${parameter.info.expected}`);
}

/** NaN for anything but a constant whole number from 1 up, since the advice is the same whatever is wrong. */
export function countOf(source: ParsedSource, expression: readonly Token[]): number {
  try {
    return evaluateCount(source, expression);
  } catch {
    return Number.NaN;
  }
}

function lengthOf(source: ParsedSource, count: readonly Token[]): number {
  const length = countOf(source, count);
  if (length <= LONGEST_LIST) return length;
  throw errorAt(source, count[0].index, `a list's length must be a constant from 1 to ${LONGEST_LIST}`);
}

/** `shape` is empty for one number. Otherwise it has the list's length, and that of any vectors in the list. */
function numeric(
  scalar: Scalar,
  kind: string,
  shape: readonly number[],
  range: Range,
  doc: string,
): Parameter<ParameterValue> {
  const noun = scalar.whole ? 'whole number' : 'number';
  const one = range ? `a ${noun} from ${range.min} to ${range.max}` : scalar.expected;
  const accepts = (input: unknown): input is number =>
    scalar.holds(input) &&
    Number.isFinite(Math.fround(input)) &&
    (!range || (input >= range.min && input <= range.max));
  if (shape.length === 0) {
    const info = { kind: scalar.whole ? 'integer' : 'number', doc, expected: one, ...range };
    return new Parameter(info, (input) => (accepts(input) ? input : undefined));
  }
  const [count, width] = shape;
  const length = count * (width ?? 1);
  const expected = `a list of ${count}${width ? ` lists of ${width}, or of ${length}` : ''}, each ${one}`;
  return new Parameter({ kind, doc, expected, ...range, ...(kind === 'list' && { length }) }, (input) => {
    const items = itemsOf(input);
    const list = items.every((item) => itemsOf(item).length === width) ? items.flatMap(itemsOf) : items;
    return list.length === length && list.every(accepts) ? list : undefined;
  });
}

function itemsOf(input: unknown): unknown[] {
  return Array.isArray(input) || ArrayBuffer.isView(input) ? Array.from(input as ArrayLike<unknown>) : [];
}

function readRange(source: ParsedSource, declaration: Declaration): Range {
  const range = attributeOf(declaration, 'range');
  if (!range) return undefined;
  const [min, max] = range.args.map((arg) => numberOf(compact(arg)));
  if (range.args.length === 2 && min <= max) return { min, max };
  throw errorAt(source, range.start, '@range takes the least value and then the greatest, as in @range(0, 1)');
}

function literalOf(source: ParsedSource, tokens: readonly Token[]): unknown {
  const text = compact(tokens);
  if (text === 'true' || text === 'false') return text === 'true';
  const [isComposite, width] = /^(?:vec([234])[fiu]?|array(?:<[\w,]+>)?)\(.*\)$/.exec(text) ?? [];
  if (!isComposite) return numberOf(text);
  const { args, last } = readList(
    source,
    tokens,
    tokens.findIndex((token) => token.text === '('),
  );
  const items = args.map((arg) => literalOf(source, arg));
  if (last < tokens.length - 1) return undefined;
  return width && items.length < 2 ? Array(Number(width)).fill(items[0] ?? 0) : items;
}

export function commentAbove({ text }: ParsedSource, { start }: Declaration): string {
  const [above = ''] = text.slice(0, start).split('\n').slice(-2, -1);
  return /^\s*\/\/+(.*)/.exec(above)?.[1].trim() ?? '';
}
