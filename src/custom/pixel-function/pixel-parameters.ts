import { boolean, Parameter } from '../../core/parameters.js';
import { attributeOf, compact, type Declaration, type ParsedSource } from '../../wgsl/declarations.js';
import type { Token } from '../../wgsl/tokens.js';
import { numberOf } from '../../wgsl/tokens.js';
import { errorAt } from '../../wgsl/user-source.js';
import { SCALARS, type Scalar } from '../scalars.js';

/** A value for a pixel function's parameter: a list for a vector. */
export type ParameterValue = number | boolean | readonly number[];

/** A `var<uniform>` of a pixel function. */
export interface PixelParameter {
  readonly name: string;
  readonly type: string;
  readonly parameter: Parameter<ParameterValue, ParameterValue, boolean>;
}

const TYPE = /^(?:bool|([fiu])32|vec([234])([fiu]))$/;

/** Reads a declaration such as `@range(0, 1) var<uniform> amount: f32 = 0.5;`. */
export function readParameter(source: ParsedSource, declaration: Declaration): PixelParameter {
  const { name, value } = declaration;
  const type = compact(declaration.type);
  const match = TYPE.exec(type);
  if (!match) {
    const { index } = declaration.type[0] ?? declaration.tokens[0];
    throw errorAt(source, index, `the parameter ${name} must be a bool, f32, i32, u32 or a vector of numbers`);
  }
  const doc = commentAbove(source, declaration);
  const length = Number(match[2] ?? 1);
  const scalar = SCALARS[`${match[1] ?? match[3]}32`];
  const parameter: PixelParameter['parameter'] = scalar
    ? numeric(scalar, length, readRange(source, declaration), doc)
    : boolean(doc);
  if (value.length === 0) return { name, type, parameter };
  const initial = parameter.parse(literalOf(value, length));
  if (initial !== undefined) return { name, type, parameter: parameter.default(initial) };
  throw errorAt(source, value[0].index, `the default of ${name} must be written out as ${parameter.info.expected}`);
}

function numeric(
  scalar: Scalar,
  length: number,
  range: { min: number; max: number } | undefined,
  doc: string,
): Parameter<ParameterValue> {
  const noun = scalar.whole ? 'whole number' : 'number';
  const one = range ? `a ${noun} from ${range.min} to ${range.max}` : scalar.expected;
  const accepts = (input: unknown): input is number =>
    scalar.holds(input) &&
    Number.isFinite(Math.fround(input)) &&
    (!range || (input >= range.min && input <= range.max));
  if (length === 1) {
    const info = { kind: scalar.whole ? 'integer' : 'number', doc, expected: one, ...range };
    return new Parameter(info, (input) => (accepts(input) ? input : undefined));
  }
  const info = { kind: `vec${length}`, doc, expected: `a list of ${length}, each ${one}`, ...range };
  return new Parameter(info, (input) => {
    const list = Array.isArray(input) || ArrayBuffer.isView(input) ? Array.from(input as ArrayLike<unknown>) : [];
    return list.length === length && list.every(accepts) ? list : undefined;
  });
}

function readRange(source: ParsedSource, declaration: Declaration): { min: number; max: number } | undefined {
  const range = attributeOf(declaration, 'range');
  if (!range) return undefined;
  const [min, max] = range.args.map((arg) => numberOf(compact(arg)));
  if (range.args.length === 2 && min <= max) return { min, max };
  throw errorAt(source, range.start, '@range takes the least value and then the greatest, as in @range(0, 1)');
}

function literalOf(tokens: readonly Token[], length: number): unknown {
  const text = compact(tokens);
  if (text === 'true' || text === 'false') return text === 'true';
  const items = /^vec[234][fiu]?\((.*?),?\)$/.exec(text)?.[1].split(',');
  if (!items) return numberOf(text);
  return items.length === 1 ? Array(length).fill(numberOf(items[0] || '0')) : items.map(numberOf);
}

function commentAbove({ text }: ParsedSource, { start }: Declaration): string {
  const [above = ''] = text.slice(0, start).split('\n').slice(-2, -1);
  return /^\s*\/\/+(.*)/.exec(above)?.[1].trim() ?? '';
}
