// The way from a call such as `pixels()` to the backend. A request waits one microtask, so that `run` can join it with
// others, then waits for a place, has the backend plan and compute its targets, and makes its result from their bytes.
import { throwIfAborted } from '../core/async/abort.js';
import { ignore } from '../core/async/promises.js';
import { Semaphore } from '../core/async/semaphore.js';
import { KilnError } from '../core/errors.js';
import { allocateWith } from '../core/memory.js';
import { checkPixelCount, isOpaque } from '../core/pixels.js';
import type { CachedNode } from '../graph/nodes.js';
import { downloadWanted } from '../graph/on-demand.js';
import { fuseRun } from '../kernel-kit/fusion/fuse.js';
import type { OperationTable } from '../operations/registry.js';
import type { Backend, PlanMaker } from '../plan/backend.js';
import { planRequest, type Target } from '../plan/planner.js';
import type { Profile } from '../plan/profile.js';
import type { PlanReport } from '../plan/report.js';
import type { EngineSettings } from './options.js';
import { tapOutputs } from './pass-outputs.js';
import type { Platform } from './platform.js';

/** What one result needs computed, and how it is made from that. */
export interface PreparedRequest<T> {
  readonly targets: readonly Target[];
  readonly signal?: AbortSignal;
  /** It holds the request's place in the line, so it must not wait for another request. */
  finish(): T | Promise<T>;
}

/** Computes targets for a request that is under way. */
export type Compute = (targets: readonly Target[]) => Promise<void>;

/** A request whose next targets may depend on its results so far. */
export interface StagedRequest<T> extends Omit<PreparedRequest<T>, 'finish'> {
  /** Whether `finish` will compute. */
  readonly isStaged?: boolean;
  finish(compute: Compute): T | Promise<T>;
}

interface Waiting {
  readonly request: StagedRequest<unknown>;
  resolve(result: unknown): void;
}

/** Past this many, requests wait before they take any memory. It is enough to keep the backend and the codecs busy. */
const MOST_REQUESTS = 12;

/** What an engine and all that it makes have in common: the backend, and the way that requests reach it. */
export class Session {
  readonly backend: Backend;
  readonly platform: Platform;
  readonly settings: EngineSettings;
  readonly operations: OperationTable;
  readonly isOpaque: typeof isOpaque;
  lastProfile: Profile | undefined;
  /** Requests wait here for one microtask, so that `combine` can still put them in one submission. */
  readonly #waiting = new Map<Promise<unknown>, Waiting>();
  readonly #underWay = new Semaphore(MOST_REQUESTS);
  /** The backend and its kept results must outlast the later stages of the requests so far. */
  #staged: Promise<unknown> | undefined;
  #disposal: Promise<void> | undefined;

  constructor(
    backend: Backend,
    platform: Platform,
    settings: EngineSettings,
    operations: OperationTable,
    opacityCheck = isOpaque,
  ) {
    this.isOpaque = opacityCheck;
    this.backend = backend;
    this.platform = platform;
    this.settings = settings;
    this.operations = operations;
  }

  assertOpen(action: string): void {
    if (this.#disposal) throw new KilnError('disposed', `${action}: the engine has been disposed`);
  }

  /** Whatever `prepare` throws becomes a rejection. */
  request<T>(action: string, prepare: () => StagedRequest<T>): Promise<T> {
    try {
      this.assertOpen(action);
      const request = prepare();
      let resolve: Waiting['resolve'] = ignore;
      const result = new Promise<T>((settle) => {
        resolve = settle as Waiting['resolve'];
      });
      // Node's queueMicrotask takes several times as long.
      if (this.#waiting.size === 0) void Promise.resolve().then(() => this.#flush());
      this.#waiting.set(result, { request, resolve });
      return result;
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /** Starts, as one request, those of `results` that have not started. */
  combine(results: readonly Promise<unknown>[], signal?: AbortSignal): void {
    const group: Waiting[] = [];
    for (const result of results) {
      const waiting = this.#waiting.get(result);
      if (this.#waiting.delete(result)) group.push(waiting as Waiting);
    }
    if (group.length === 0) return;
    const requests = group.map(({ request }) => request);
    const stop = signal ?? (group.length === 1 ? requests[0].signal : undefined);
    const downloading = downloadWanted('request');
    const serve = (): Promise<Promise<unknown>[]> => this.#serve(requests, stop);
    const served = this.#underWay.run(downloading ? () => downloading.then(serve) : serve, { signal: stop });
    if (downloading || requests.some(({ isStaged }) => isStaged)) {
      const staged = Promise.allSettled([this.#staged, served]).then(() => {
        if (this.#staged === staged) this.#staged = undefined;
      });
      this.#staged = staged;
    }
    for (const [i, { resolve }] of group.entries()) resolve(served.then((finished) => finished[i]));
  }

  /** Runs work that brings data in, such as decoding, once no request that would let data go is waiting. */
  admit<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.#underWay.run(work, { signal, background: true });
  }

  /** Memory for a result, which may hold junk. */
  allocate(byteLength: number): Uint8Array {
    return allocateWith(this.platform.allocate, byteLength);
  }

  /** The same for pixels that users never see, which may be shared with the backend's workers. */
  allocateInternal(byteLength: number): Uint8Array {
    return this.backend.lend?.(byteLength) ?? this.allocate(byteLength);
  }

  /** Gets the shaders ready that these targets would need. A fault is left for the request itself to report. */
  async compile(targets: readonly Target[]): Promise<void> {
    await downloadWanted('request');
    await this.backend.compile?.(this.#planMaker(targets)).catch(ignore);
  }

  explain(targets: readonly Target[]): PlanReport {
    return this.backend.explain(this.#planMaker(targets));
  }

  /** Frees a cached value once the requests made so far are done with it, and then calls `released`. */
  release(node: CachedNode, released: () => void = ignore): void {
    this.#flush();
    void this.#afterStages(() => this.backend.release(node, released));
  }

  dispose(): Promise<void> {
    this.#flush();
    this.#disposal ??= this.#afterStages(() => this.backend.dispose());
    return this.#disposal;
  }

  #afterStages<T>(work: () => T | Promise<T>): Promise<T> {
    const run = (): Promise<T> => this.#underWay.run(work);
    return this.#staged?.then(run) ?? run();
  }

  #flush(): void {
    for (const result of this.#waiting.keys()) this.combine([result]);
  }

  async #serve(
    requests: readonly StagedRequest<unknown>[],
    signal: AbortSignal | undefined,
  ): Promise<Promise<unknown>[]> {
    const targets: Target[] = [];
    for (const request of requests) for (const target of request.targets) targets.push(target);
    await this.#compute(targets, signal);
    const results = requests.map(async (request) => {
      for (const each of [signal, request.signal]) throwIfAborted(each);
      return request.finish((more) => this.#compute(more, request.signal ?? signal));
    });
    await Promise.allSettled(results);
    return results;
  }

  async #compute(targets: readonly Target[], signal: AbortSignal | undefined): Promise<void> {
    // A source's bytes are on the host already.
    const remote = targets.filter(({ node }) => node.kind !== 'source');
    for (const { node, into } of targets) if (node.kind === 'source') into?.set(node.bytes);
    if (remote.length === 0) return;
    const { onPassOutput, profile: listener } = this.settings;
    const tap = onPassOutput && tapOutputs(this.#planMaker(remote));
    const profile = await this.#execute(tap?.makePlan ?? this.#planMaker(remote), signal);
    if (listener) this.lastProfile = profile;
    if (typeof listener === 'function') listener(profile);
    for (const output of tap?.outputs() ?? []) await onPassOutput?.(output);
  }

  /** What `onPlan` throws reaches the caller as it is, and not as a failure of the backend. */
  async #execute(makePlan: PlanMaker, signal: AbortSignal | undefined): Promise<Profile> {
    const listener = this.settings.onPlan;
    if (!listener) return this.backend.execute(makePlan, { signal });
    const thrown: unknown[] = [];
    const onPlan = (plan: PlanReport): void => {
      try {
        listener(plan);
      } catch (error) {
        thrown.push(error);
        throw error;
      }
    };
    return this.backend.execute(makePlan, { signal, onPlan }).catch((error) => Promise.reject(thrown[0] ?? error));
  }

  #planMaker(targets: readonly Target[]): PlanMaker {
    return (isHeld) => {
      const plan = planRequest(targets, { isHeld, fuse: fuseRun });
      for (const { kernel } of plan.passes) {
        for (const type of kernel.outputs) {
          if (type.kind === 'image') checkPixelCount(kernel.name, type.width, type.height, this.settings.maxPixels);
        }
      }
      return plan;
    };
  }
}
