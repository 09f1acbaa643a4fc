// A loop sends its rounds to the backend in batches, a request for each. A batch starts from a kept state and ends in
// one. Disposing of the former cuts the graph there, which is what lets the earlier rounds become garbage.
import { type Abortable, signalParameter, throwIfAborted } from '../../core/async/abort.js';
import { ignore } from '../../core/async/promises.js';
import { hasCode, KilnError } from '../../core/errors.js';
import { integer, invalidParameter, parseOptions, parseParameter, satisfying } from '../../core/parameters.js';
import type { KilnArray } from '../array/array.js';
import type { KilnBuffer } from '../custom/buffer.js';
import type { KilnEngine, Requestable, ResultOf } from '../engine.js';
import type { KilnImage } from '../image/image.js';
import { RESULT } from '../query.js';
import {
  bytesOfState,
  firstState,
  type KeptState,
  kept,
  rounded,
  type State,
  type StateMember,
  stateLike,
} from './state.js';

/** What a loop can start from: an image, an array, a buffer, or an object of those. */
export type Repeatable<Start> = StateMember | { readonly [Name in keyof Start]: StateMember };

/** The same without what `keep()` adds, since a step need not keep its result. */
export type StateOf<Start> =
  Start extends KilnImage<infer Format>
    ? KilnImage<Format>
    : Start extends KilnArray<infer Type>
      ? KilnArray<Type>
      : Start extends KilnBuffer<infer Value>
        ? KilnBuffer<Value>
        : { [Name in keyof Start]: StateOf<Start[Name]> };

/** Makes the next state. Rounds count from 0. */
export type RepeatStep<State> = (state: State, round: number) => State | Promise<State>;

export interface RepeatOptions<State = unknown, Measure = Requestable> extends Abortable {
  /** How many rounds to make or, with `until`, the most. */
  rounds: number;
  /** What to compute of each round's result for `until`: a query such as `reduce` gives, or anything else that `run` takes. */
  measure?: (state: State, previous: State) => Measure;
  /** Called with each round's measure in turn. The loop ends with the first round for which it gives true. */
  until?: (measured: ResultOf<Measure>) => boolean;
}

export interface RepeatResult<State> extends Disposable {
  /** That of the last round. It is kept until `dispose()`. */
  readonly state: State;
  /** How many rounds were made. */
  readonly rounds: number;
  /** Whether `until` ended the loop. */
  readonly stopped: boolean;
  dispose(): void;
}

/** Enough that a request's own cost is small beside its rounds'. */
const LONGEST_BATCH = 32;
/** A measured batch keeps the state of every round. Larger states gain little from sharing a request. */
const MOST_BATCH_BYTES = 2 ** 26;
const BUDGET_SHARE = 1 / 8;
/** The rounds of a batch that come after the stop are wasted, so it has at most this share of those made so far. */
const MOST_WASTE = 1 / 4;

const FUNCTION = satisfying<(...args: unknown[]) => unknown>(
  'function',
  'a function',
  (it) => typeof it === 'function',
);

const OPTIONS = {
  rounds: integer(0, Number.MAX_SAFE_INTEGER),
  measure: FUNCTION.optional(),
  until: FUNCTION.optional(),
  signal: signalParameter,
};

type Step = RepeatStep<unknown>;
type Stop = Required<Pick<RepeatOptions<unknown, unknown>, 'measure' | 'until'>>;

export async function repeat<Result>(
  engine: KilnEngine,
  start: unknown,
  step: unknown,
  options: unknown,
): Promise<RepeatResult<Result>> {
  engine.session.assertOpen('repeat');
  const first = firstState(start);
  const checkedStep = parseParameter('repeat', 'the step', FUNCTION, step);
  const { rounds, measure, until, signal } = parseOptions('repeat', OPTIONS, options);
  if (measure || until)
    for (const [name, it] of Object.entries({ measure, until })) parseParameter('repeat', name, FUNCTION, it);
  throwIfAborted(signal);
  const loop = new Loop(engine, first, checkedStep, signal);
  const dispose = (): void => loop.releaseAllBut();
  try {
    const stopped = until ? await loop.runUntil(rounds, { measure, until } as Stop) : await loop.run(rounds);
    return { state: loop.state.value as Result, rounds: loop.rounds, stopped, dispose, [Symbol.dispose]: dispose };
  } catch (error) {
    dispose();
    if (!hasCode(error, 'device-lost')) throw error;
    const problem = `the GPU was lost by round ${loop.rounds}, and the state with it; call repeat again from its start`;
    throw new KilnError('device-lost', `repeat: ${problem}`, { cause: error });
  }
}

class Loop {
  state: KeptState;
  /** Those that led to `state`. */
  rounds = 0;
  readonly #engine: KilnEngine;
  readonly #step: Step;
  readonly #signal: AbortSignal | undefined;
  readonly #held = new Set<KeptState>();

  constructor(engine: KilnEngine, first: State, step: Step, signal: AbortSignal | undefined) {
    this.#engine = engine;
    this.#step = step;
    this.#signal = signal;
    this.state = this.#keep(first);
  }

  /** Builds each batch while the one before it runs. */
  async run(rounds: number): Promise<false> {
    let running: Promise<unknown> | undefined;
    while (this.rounds < rounds) {
      const states = await this.#build(Math.min(LONGEST_BATCH, rounds - this.rounds), rounded);
      const earlier = running;
      this.state = this.#keep(states[states.length - 1]);
      this.rounds += states.length;
      const { state } = this;
      running = this.#compute([state]).then(() => this.#releaseBefore(state));
      running.catch(ignore);
      await earlier;
    }
    await running;
    return false;
  }

  /** Keeps every round of a batch, so that the one which the stop came in is still there when that is known. */
  async runUntil(rounds: number, { measure, until }: Stop): Promise<boolean> {
    while (this.rounds < rounds) {
      const states = await this.#build(Math.min(this.#measuredLength(), rounds - this.rounds), (it) => this.#keep(it));
      const measures = states.map(({ value }, i) => checkMeasure(measure(value, (states[i - 1] ?? this.state).value)));
      const measured = await this.#compute(states, measures);
      const last = measured.findIndex((it) => checkVerdict(until(it)));
      this.state = states[last < 0 ? states.length - 1 : last];
      this.rounds += states.indexOf(this.state) + 1;
      this.releaseAllBut(this.state);
      if (last >= 0) return true;
    }
    return false;
  }

  releaseAllBut(spared?: KeptState): void {
    for (const state of this.#held) if (state !== spared) this.#release(state);
  }

  /** A power of two, so that few shapes of request come up. */
  #measuredLength(): number {
    const room = Math.min(MOST_BATCH_BYTES, BUDGET_SHARE * this.#engine.session.settings.memoryBudget);
    const most = Math.min(LONGEST_BATCH, MOST_WASTE * this.rounds, room / Math.max(1, bytesOfState(this.state)));
    return 2 ** Math.floor(Math.log2(Math.max(1, most)));
  }

  /** The states of up to `count` more rounds, each put through `settle` before the next starts from it. */
  async #build<Settled extends State>(count: number, settle: (state: State) => Settled): Promise<Settled[]> {
    const states: Settled[] = [];
    // An asynchronous step may ask for results of its state, so that has to be a kept one: its batch has one round.
    for (let isAsync = false; states.length < count && !isAsync; ) {
      throwIfAborted(this.#signal);
      const round = this.rounds + states.length;
      const result = this.#step((states.at(-1) ?? this.state).value, round);
      isAsync = result instanceof Promise;
      states.push(settle(stateLike(this.state, isAsync ? await result : result, `the result of round ${round}`)));
    }
    return states;
  }

  /** Gives the measures' results. */
  async #compute(states: readonly KeptState[], measures: readonly Requestable[] = []): Promise<unknown[]> {
    const requests = [...measures, ...states.flatMap(({ members }) => members.map((member) => member.ready()))];
    const results = await this.#engine.run(Object.fromEntries(requests.entries()), { signal: this.#signal });
    return measures.map((_, i) => results[i]);
  }

  #keep(state: State): KeptState {
    const pinned = kept(state);
    this.#held.add(pinned);
    return pinned;
  }

  #releaseBefore(later: KeptState): void {
    for (const state of this.#held) {
      if (state === later) return;
      this.#release(state);
    }
  }

  #release(state: KeptState): void {
    this.#held.delete(state);
    for (const member of state.members) member.dispose();
  }
}

function checkMeasure(measure: unknown): Requestable {
  if (measure instanceof Promise || (measure && typeof measure === 'object' && RESULT in measure))
    return measure as Requestable;
  throw invalidParameter('repeat', 'the result of measure', 'an image, an array, a query or a promise', measure);
}

/** A promise would pass for true, and end the loop in its first round. */
function checkVerdict(verdict: unknown): boolean {
  if (typeof verdict === 'boolean') return verdict;
  throw invalidParameter('repeat', 'the result of until', 'true or false', verdict);
}
