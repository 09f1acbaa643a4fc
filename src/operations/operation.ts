// An operation is what users call: a name, checked parameters, and `lower`, which adds kernels to the graph. Most need
// no kernel of their own.
import { BORDERS } from '../core/abi.js';
import { choice, type InputsOf, number, type Schema, type ValuesOf } from '../core/parameters.js';
import type { FrameState } from '../graph/frame-state.js';
import type { ImageNode } from '../graph/nodes.js';
import type { ImageType } from '../graph/types.js';

type ResultShape = Partial<Pick<ImageType, 'width' | 'height' | 'format' | 'colorSpace'>>;

/** All there is to say about an operation. Its method, flag, recipe step and help are made from this. */
export interface Operation<S extends Schema = Schema, Bare extends keyof S = keyof S> {
  readonly summary: string;
  /** Markdown for the reference page: the formula, and whatever else the summary leaves out. */
  readonly details?: string;
  readonly parameters: S;
  /** Parameters that show what it does on a small photo, as a recipe's step would have them. */
  readonly example?: Readonly<Record<string, unknown>>;
  /** The first parameter, which callers may give without its name. */
  readonly bare?: Bare;
  /** For a filter: how many pixels away it reads, and the most that is allowed without the `maxRadius` option. */
  readonly radius?: { of(values: ValuesOf<S>, type: ImageType): number; readonly limit: number };
  /** Parameters that between them take every shader which a slider can reach. A live chain compiles those ahead. */
  readonly regimes?: readonly Readonly<Record<string, unknown>>[];
  /**
   * Lets a page download `lower` and its kernels only with the first result that needs them, so `lower` must not throw.
   * It is `true` where the result has the image's size, format and colour space, and otherwise gives those that differ.
   */
  readonly onDemand?: true | ((type: ImageType, values: ValuesOf<S>) => ResultShape);
  /** Throws where the values do not suit the image or each other. */
  check?(image: ImageNode, values: ValuesOf<S>): void;
  lower(image: ImageNode, values: ValuesOf<S>): ImageNode;
  /** Takes the place of `lower` for a frame of a video or an animation, in an operation that reads earlier frames. */
  lowerFrame?(image: ImageNode, values: ValuesOf<S>, state: FrameState): ImageNode;
}

export function defineOperation<S extends Schema, const Bare extends keyof S = never>(
  operation: Operation<S, Bare>,
): Operation<S, Bare> {
  return operation;
}

/** The object form of an operation's parameters. */
export type OptionsOf<O> = O extends Operation<infer S, infer _> ? InputsOf<S> : never;

/** The arguments of an operation's method. */
export type ArgumentsOf<O> =
  O extends Operation<infer S, infer Bare>
    ? Record<string, never> extends InputsOf<S>
      ? [parameters?: InputsOf<S> | S[Bare]['types']['input']]
      : [parameters: InputsOf<S> | S[Bare]['types']['input']]
    : never;

/** The `radius` of a filter that has a parameter of that name. */
export function radiusUpTo(limit: number): { of(values: { radius: number }): number; limit: number } {
  return { of: ({ radius }) => radius, limit };
}

export const smoothMs = number(
  0,
  60_000,
  'Over frames: how many milliseconds it takes to follow a change, other than a cut. Try 500 against flicker.',
).default(0);

export const border = choice(BORDERS, 'What lies past the edge.').default('clamp');
