// How an operator or a built-in function is declared, and how a call finds its form.
import type { Scalar } from '../scalar.js';
import { isAbstract, leafOf, type ScalarName, scalarConverts, scalarOf, type Type, withLeaf } from '../types.js';

/** A value: its scalars in order, with a matrix column by column. */
export type Scalars = readonly Scalar[];

export type Evaluation = (...operands: Scalars[]) => Scalars;

/**
 * A parameter is a letter. These are made of the one scalar that the call settles on:
 *   T  a scalar or a vector     V  a vector     S  a scalar     M, N  a matrix     2, 3, 4  a vector of that length
 * These have a scalar of their own, and the first parameter's shape or, in lower case, none:
 *   B, b  bool     U, u  u32     I  i32
 * Parameters with the same letter have the same shape.
 */
export interface Overload {
  readonly parameters: string;
  /** What the call may settle on, the first by choice. */
  readonly scalars: readonly ScalarName[];
  /** By default the first parameter's type. Undefined refuses the call. */
  result?(...types: Type[]): Type | undefined;
  readonly compute: Evaluation;
}

export type Builtins = Readonly<Record<string, readonly Overload[]>>;

export const FLOATS: readonly ScalarName[] = ['float', 'f32'];
export const WORDS: readonly ScalarName[] = ['i32', 'u32'];
export const INTEGERS: readonly ScalarName[] = ['int', ...WORDS];
export const NUMBERS: readonly ScalarName[] = [...INTEGERS, ...FLOATS];
export const SIGNED: readonly ScalarName[] = ['int', 'i32', ...FLOATS];
export const SCALARS: readonly ScalarName[] = [...NUMBERS, 'bool'];

const OWN_SCALARS: Readonly<Partial<Record<string, ScalarName>>> = { B: 'bool', U: 'u32', I: 'i32' };

/** `forms` are lists of parameters, with spaces between them, that compute alike. */
export function overloads(
  forms: string,
  scalars: readonly ScalarName[],
  compute: Evaluation,
  result?: Overload['result'],
): Overload[] {
  return forms.split(' ').map((parameters) => ({ parameters, scalars, compute, result }));
}

/** Works a component at a time. A scalar goes with every component of the others. */
export function each(compute: (...operands: Scalar[]) => Scalar): Evaluation {
  return (...operands) => {
    const length = Math.max(...operands.map((it) => it.length));
    return Array.from({ length }, (_, i) => compute(...operands.map((it) => it[i] ?? it[0])));
  };
}

export function itsScalar(type: Type): Type {
  return scalarOf(leafOf(type) as ScalarName);
}

export interface Resolved {
  /** What each argument is to be converted to. */
  readonly parameters: readonly Type[];
  readonly result: Type;
  readonly compute: Evaluation;
}

/** Numbers stay abstract only where every argument is a constant. */
export function resolve(forms: readonly Overload[], given: readonly Type[], isConstant: boolean): Resolved | undefined {
  for (const { parameters: letters, scalars, result: resultOf = (first: Type) => first, compute } of forms) {
    if (letters.length !== given.length || !given.every((_, i) => hasShape(letters, given, i))) continue;
    for (const scalar of scalars) {
      const leaves = Array.from(letters, (letter) => OWN_SCALARS[letter.toUpperCase()] ?? scalar);
      if ((isAbstract(scalar) && !isConstant) || !given.every((it, i) => scalarConverts(leafOf(it), leaves[i])))
        continue;
      const parameters = given.map((type, i) => withLeaf(type, leaves[i]));
      const result = resultOf(...parameters);
      if (result) return { parameters, result, compute };
    }
  }
  return undefined;
}

function hasShape(letters: string, given: readonly Type[], index: number): boolean {
  const [letter, { kind, size }] = [letters[index], given[index]];
  const model = given['BUI'.includes(letter) ? 0 : letters.indexOf(letter)];
  if (withLeaf(given[index], 'f32').name !== withLeaf(model, 'f32').name) return false;
  if ('MN'.includes(letter)) return kind === 'matrix';
  if ('Sbu'.includes(letter)) return kind === 'scalar';
  if ('V234'.includes(letter)) return kind === 'vector' && (letter === 'V' || size === Number(letter));
  return kind === 'scalar' || kind === 'vector';
}
