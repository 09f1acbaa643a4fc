import { isPlainObject, KilnError } from '../core/errors.js';
import { Parameter, satisfying } from '../core/parameters.js';
import type { PixelFormat } from '../core/pixels.js';
import type { ColorTable } from '../formats/cube.js';
import type { ImageNode } from '../graph/nodes.js';
import { type Lookup, lookupOf } from '../kernels/color/lut/lut.js';

/** The kinds of parameter that JSON cannot hold, and that a recipe gives by name. */
export const INPUT_KINDS = ['image', 'lut'] as const;
export type InputKind = (typeof INPUT_KINDS)[number];

/** A `KilnImage`, as this layer sees it. */
export interface ImageInput {
  /** @internal */
  readonly node: ImageNode;
  /** @internal Stands for the image's engine. */
  readonly session: object;
  readonly width: number;
  readonly height: number;
  readonly format: PixelFormat;
}

export function isImage(value: unknown): value is ImageInput {
  return (value as Partial<ImageInput> | null | undefined)?.node?.type?.kind === 'image';
}

/** Another image of the same engine. */
export function anotherImage(doc: string): Parameter<ImageInput, ImageNode> {
  const expected = "an image from open() (in a recipe, an input's name; in a flag, a file)";
  return new Parameter({ kind: 'image', doc, expected }, (input) => (isImage(input) ? input.node : undefined));
}

/** A step within another. Its type is loose, since `Step` is made from the operations that would need it. */
export type InnerStep = { readonly op: string; readonly [parameter: string]: unknown };

/** No edit needs more, and it ends a list that holds itself. */
const DEEPEST_STEPS = 3;

export function isStep(value: unknown): value is InnerStep {
  return isPlainObject(value) && 'op' in value;
}

/** It knows no operation's parameters, so it takes a list of steps under any key as a level. */
export function isStepList(value: unknown, depth = 1): value is InnerStep[] {
  const fits = (held: unknown): boolean => !(Array.isArray(held) && held.some(isStep)) || isStepList(held, depth + 1);
  return (
    Array.isArray(value) && depth <= DEEPEST_STEPS && value.filter(isStep).every((it) => Object.values(it).every(fits))
  );
}

/** Steps within a step. In their place, a built-in operation gets the image that they make (`lowerWithin`). */
export function innerSteps(doc: string): Parameter<readonly InnerStep[], ImageNode> {
  const expected = `a list of steps, nested at most ${DEEPEST_STEPS} deep (in a flag, also a recipe's file)`;
  return satisfying('steps', expected, isStepList, doc) as Parameter<never>;
}

/** `input` is what was given for the parameter `key`, and may be anything. */
export function checkSameEngine(owner: string, key: string, input: unknown, session: object): void {
  if (!isImage(input) || input.session === session) return;
  const advice = 'open it with this one, or pass its pixels() to fromPixels()';
  throw new KilnError('invalid-parameter', `${owner}: ${key} belongs to another engine; ${advice}`);
}

/** For images that an operation reads pixel for pixel. `others` has them by parameter, and may have gaps. */
export function checkSameSize(
  operation: string,
  image: ImageNode,
  others: Record<string, ImageNode | undefined>,
): void {
  for (const [name, other = image] of Object.entries(others)) {
    const [wanted, got] = [image, other].map(({ type }) => `${type.width}×${type.height}`);
    if (got === wanted) continue;
    throw new KilnError(
      'invalid-parameter',
      `${operation}: ${name} must be ${wanted}, the size of what it is applied to, got ${got}`,
    );
  }
}

/** A colour lookup table, from `openLut`. It belongs to no engine. */
export class KilnLut {
  readonly #lookup: Lookup;

  /** @internal */
  constructor(table: ColorTable) {
    this.#lookup = lookupOf(table);
  }

  /** @internal */
  static lookupIn(value: unknown): Lookup | undefined {
    return value instanceof KilnLut ? value.#lookup : undefined;
  }
}

export function colorTable(doc: string): Parameter<KilnLut, Lookup> {
  const expected = "a table from openLut() (in a recipe, an input's name; in a flag, a .cube file)";
  return new Parameter({ kind: 'lut', doc, expected }, KilnLut.lookupIn);
}
