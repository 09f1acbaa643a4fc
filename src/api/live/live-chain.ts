/// <reference lib="esnext.disposable" preserve="true" />
import { isPlainObject, KilnError } from '../../core/errors.js';
import { boolean, integer, invalidParameter, parseOptions, parseParameter, satisfying } from '../../core/parameters.js';
import type { CustomStep } from '../../operations/custom.js';
import {
  APPLY_OPTIONS,
  type ApplyOptions,
  checkStepCount,
  type Recipe,
  stepsOfRecipe,
} from '../../operations/recipe.js';
import type { Step } from '../../operations/registry.js';
import type { Session } from '../../runtime/session.js';
import type { Canvas } from '../canvas/canvas.js';
import type { DrawOptions } from '../canvas/drawing.js';
import { KilnImage } from '../image/image.js';
import { LiveGraph, type StepDefinition, type StepState, snapshot } from './live-graph.js';
import { MergedDraws } from './merged-draws.js';

export type { StepDefinition };

type KeysOf<Union> = Union extends unknown ? keyof Union : never;
type ValueOf<Union, Key> = Union extends unknown ? Union[Key & keyof Union] : never;

type BuiltInStep = Exclude<Step, CustomStep>;

/** Some parameters of any operation. Which of them a step takes is checked when they are set. */
type SomeParameters =
  | { [Key in Exclude<KeysOf<BuiltInStep>, 'op'>]?: ValueOf<BuiltInStep, Key> | undefined }
  | Readonly<Record<string, unknown>>;

/** One step of a live chain. A change that is refused throws, and leaves the chain as it was. */
export interface LiveStep {
  /** A frozen copy of the step, with its parameters as they are now, or its function. */
  readonly definition: StepDefinition;
  /** A step that is switched off keeps its place and its parameters, and does nothing. */
  enabled: boolean;
  /** Changes the parameters that are named; `undefined` restores a default. A whole step, or a function, replaces it. */
  set(change: SomeParameters | StepDefinition): void;
  /** Gives it this place in the chain, counted from 0. */
  moveTo(index: number): void;
  remove(): void;
}

interface ChainEntry extends StepState {
  readonly handle: LiveStep;
}

const ENABLED = boolean();
const TIME = satisfying<number>('number', 'a number of milliseconds', Number.isFinite);

/** A source and steps that can be changed. Only a changed step and those after it are computed again. */
export class LiveChain implements Disposable {
  readonly #session: Session;
  readonly #graph: LiveGraph;
  readonly #draws = new MergedDraws(async (canvas, options) => {
    await Promise.all([this.image.draw(canvas, options), this.#graph.compileAhead()]);
  });
  #source: KilnImage;
  #entries: readonly ChainEntry[] = [];
  #disposed = false;

  /** @internal */
  constructor(
    session: Session,
    source: KilnImage,
    steps: readonly StepDefinition[] | Recipe = [],
    options?: ApplyOptions,
  ) {
    this.#session = session;
    this.#graph = new LiveGraph(session, {
      ...parseOptions('live', APPLY_OPTIONS, options).inputs,
    } as ApplyOptions['inputs']);
    this.#source = source;
    this.replace(steps);
  }

  /** The image that the first step reads. */
  get source(): KilnImage {
    return this.#source;
  }

  set source(source: KilnImage) {
    this.#commit(this.#entries, source);
  }

  /** Sets the source to the next frame of a camera or a player. Unlike setting `source`, it keeps the steps' state. */
  advance(frame: KilnImage, timeMs: number = performance.now()): void {
    this.#commit(this.#entries, frame, parseParameter('advance', 'the time', TIME, timeMs));
  }

  /** In order, with those that are switched off. */
  get steps(): readonly LiveStep[] {
    return this.#entries.map(({ handle }) => handle);
  }

  /** The result as it stands: an ordinary image, which shares the chain's work and which later changes leave alone. */
  get image(): KilnImage {
    return this.#graph.result;
  }

  /** Adds a step at `index`, which is the end by default. */
  add(step: StepDefinition, index: number = this.#entries.length): LiveStep {
    const entry = this.#newEntry(step);
    this.#commit(this.#entries.toSpliced(checkIndex('add', index, this.#entries.length), 0, entry));
    return entry.handle;
  }

  /** Puts these steps in place of all the others, and may change the source with them. An equal start stays computed. */
  replace(steps: readonly StepDefinition[] | Recipe, source: KilnImage = this.#source): void {
    this.#commit(
      Array.from(Array.isArray(steps) ? steps : stepsOfRecipe(steps), (step) => this.#newEntry(step)),
      source,
    );
  }

  /** Draws the latest result. Calls that come while a frame is under way share the next one, and the last one wins. */
  draw(canvas: Canvas, options?: DrawOptions): Promise<void> {
    return this.#disposed ? Promise.reject(disposed()) : this.#draws.request(canvas, options);
  }

  /** Frees the results that the chain holds at once. Without this call, they go when their memory is needed. */
  dispose(): void {
    this.#disposed = true;
    this.#graph.release();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #commit(entries: readonly ChainEntry[], source: KilnImage = this.#source, timeMs?: number): void {
    if (this.#disposed) throw disposed();
    this.#session.assertOpen('live');
    if (!(source instanceof KilnImage)) throw invalidParameter('live', 'the source', 'an image', source);
    checkStepCount(
      this.#session,
      entries.map(({ definition }) => definition),
    );
    this.#graph.update(source, entries, timeMs);
    [this.#entries, this.#source] = [entries, source];
  }

  #newEntry(step: unknown): ChainEntry {
    let now: ChainEntry;
    const others = (): ChainEntry[] => {
      if (!this.#entries.includes(now)) throw new KilnError('disposed', 'live: this step has left its chain');
      return this.#entries.filter((entry) => entry !== now);
    };
    const put = (changes: Partial<ChainEntry>, index = this.#entries.indexOf(now)): void => {
      const entry = { ...now, stale: false, ...changes };
      this.#commit(others().toSpliced(index, 0, entry));
      now = entry;
    };
    const handle: LiveStep = {
      get definition() {
        return now.definition;
      },
      get enabled() {
        return now.enabled;
      },
      set enabled(enabled) {
        put({ enabled: parseParameter('live', 'enabled', ENABLED, enabled) });
      },
      set: (change) => put({ definition: changed(now.definition, change), stale: typeof change === 'function' }),
      moveTo: (index) => put({}, checkIndex('moveTo', index, others().length)),
      remove: () => this.#commit(others()),
    };
    now = { handle, definition: snapshot(step) as StepDefinition, enabled: true };
    return now;
  }
}

function changed(definition: StepDefinition, change: unknown): StepDefinition {
  if (typeof change === 'function') return change as StepDefinition;
  if (isPlainObject(change) && 'op' in change) return snapshot(change) as Step;
  if (isPlainObject(change) && typeof definition !== 'function') return snapshot({ ...definition, ...change }) as Step;
  const expected = typeof definition === 'function' ? 'a function or a step' : 'an object of parameters';
  throw invalidParameter('set', 'the change', expected, change);
}

function checkIndex(owner: string, index: unknown, last: number): number {
  return parseParameter(owner, 'the index', integer(0, last), index);
}

function disposed(): KilnError {
  return new KilnError('disposed', 'live: the chain has been disposed');
}
