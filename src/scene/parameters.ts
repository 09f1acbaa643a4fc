import { KilnEngine } from '../api/engine.js';
import { integer, invalidParameter, Parameter, parseOptions, type Schema, type ValuesOf } from '../core/parameters.js';
import { checkPixelCount, typedArrayName } from '../core/pixels.js';
import type { Size } from '../core/region.js';
import type { Session } from '../runtime/session.js';

/** A point or a direction: x, y and z. */
export type Vector = readonly [x: number, y: number, z: number];
/** Red, green and blue, in 0..1. */
export type Rgb = readonly [red: number, green: number, blue: number];

/** Products of two coordinates must stay within a 32-bit float. */
export const LARGEST_COORDINATE = 1e12;
/** Past this, the centres of pixels lose too much of a 32-bit float. */
export const LONGEST_SIDE = 65535;

const SIZE_OPTIONS = {
  width: integer(1, LONGEST_SIDE),
  height: integer(1, LONGEST_SIDE),
};

/** Checks the options of something that draws: `schema`, and a width and height that the engine accepts. */
export function parsePictureOptions<S extends Schema>(
  session: Session,
  owner: string,
  schema: S,
  options: unknown,
): Size & ValuesOf<S> {
  const values = parseOptions(owner, { ...SIZE_OPTIONS, ...schema }, options) as Size & ValuesOf<S>;
  checkPixelCount(owner, values.width, values.height, session.settings.maxPixels);
  return values;
}

/** A list of so many numbers, each from `min` to `max`. */
export function tuple<T extends readonly number[]>(
  length: T['length'],
  min: number,
  max: number,
  doc: string,
): Parameter<T> {
  const expected = `a list of ${length} numbers from ${min} to ${max}`;
  return new Parameter({ kind: 'list', doc, expected }, (input) => {
    const list = isList(input) && input.length === length ? Array.from(input) : undefined;
    return list?.every((it) => typeof it === 'number' && it >= min && it <= max) ? (list as unknown as T) : undefined;
  });
}

export function vector(doc: string): Parameter<Vector> {
  return tuple<Vector>(3, -LARGEST_COORDINATE, LARGEST_COORDINATE, doc);
}

export function rgb(doc: string): Parameter<Rgb> {
  return tuple<Rgb>(3, 0, 1, doc);
}

/** An array or a typed array, whose elements are still to be checked by `floatsOf` or the like. */
export function numberList(doc: string): Parameter<ArrayLike<number>, ArrayLike<unknown>> {
  const expected = 'an array or a typed array of numbers';
  return new Parameter({ kind: 'list', doc, expected }, (input) => (isList(input) ? input : undefined));
}

/** Options within options, which their own `parseOptions` call checks. */
export function group(doc: string): Parameter<unknown, unknown, false> {
  return new Parameter<unknown>({ kind: 'object', doc, expected: 'an object' }, (input) => input).optional();
}

function isList(input: unknown): input is ArrayLike<unknown> {
  return Array.isArray(input) || (typedArrayName(input) ?? '').endsWith('Array');
}

/** A copy of a list of `size` numbers for each item. With a `limit`, NaN is refused, and so is any larger number. */
export function floatsOf(
  owner: string,
  name: string,
  list: ArrayLike<unknown>,
  { size, items, limit }: { size: number; items?: number; limit?: number },
): Float32Array {
  if (items === undefined ? list.length % size !== 0 : list.length !== size * items) {
    const expected = items === undefined ? `a multiple of ${size}` : `${size * items}, to match positions`;
    throw invalidParameter(owner, `the length of ${name}`, expected, list.length);
  }
  for (let i = 0; i < list.length; i++) {
    const value = list[i];
    if (typeof value === 'number' && (limit === undefined || Math.abs(value) <= limit)) continue;
    throw invalidParameter(owner, `${name}[${i}]`, limit ? `a number from ${-limit} to ${limit}` : 'a number', value);
  }
  return new Float32Array(list as ArrayLike<number>);
}

export function sessionOf(owner: string, kiln: unknown): Session {
  if (!(kiln instanceof KilnEngine)) throw invalidParameter(owner, 'the first argument', 'an engine', kiln);
  kiln.session.assertOpen(owner);
  return kiln.session;
}
