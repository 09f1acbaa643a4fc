import { KilnError } from '../core/errors.js';
import { ignore } from '../core/turns.js';
import type { Backend } from '../graph/backend.js';
import type { CachedNode } from '../graph/nodes.js';
import { planRequest, type Target } from '../graph/planner.js';
import type { Profile } from '../graph/profile.js';
import { fuseRun } from '../kernels/pointwise/pointwise.js';
import type { Platform } from './platform.js';

/** What one result needs computed, and how it is made from that. */
export interface Reading<T> {
  readonly targets: readonly Target[];
  finish(): T | Promise<T>;
}

interface Waiting {
  readonly targets: readonly Target[];
  settleWith(computed: Promise<void>): void;
}

export interface SessionSettings {
  readonly maxPixels: number;
  readonly profile: boolean | ((profile: Profile) => void);
}

/** What an engine and all that it makes have in common: the backend, and the way that requests reach it. */
export class Session {
  readonly backend: Backend;
  readonly platform: Platform;
  readonly settings: SessionSettings;
  lastProfile: Profile | undefined;
  /** Requests wait here for one microtask, so that `combine` can still put them in one submission. */
  readonly #waiting = new Map<Promise<unknown>, Waiting>();
  #disposal: Promise<void> | undefined;

  constructor(backend: Backend, platform: Platform, settings: SessionSettings) {
    this.backend = backend;
    this.platform = platform;
    this.settings = settings;
  }

  assertOpen(action: string): void {
    if (this.#disposal) throw new KilnError('disposed', `${action}: the engine has been disposed`);
  }

  /** Whatever `prepare` throws becomes a rejection. */
  request<T>(action: string, prepare: () => Reading<T>): Promise<T> {
    try {
      this.assertOpen(action);
      const reading = prepare();
      let settleWith: Waiting['settleWith'] = ignore;
      const result = new Promise<void>((resolve) => {
        settleWith = resolve;
      }).then(() => reading.finish());
      if (this.#waiting.size === 0) queueMicrotask(() => this.#flush());
      this.#waiting.set(result, { targets: reading.targets, settleWith });
      return result;
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /** Starts, as one request, those of `results` that have not started. */
  combine(results: readonly Promise<unknown>[]): void {
    const group: Waiting[] = [];
    for (const result of results) {
      const waiting = this.#waiting.get(result);
      if (this.#waiting.delete(result)) group.push(waiting as Waiting);
    }
    if (group.length === 0) return;
    const computed = this.#compute(group.flatMap(({ targets }) => targets));
    for (const { settleWith } of group) settleWith(computed);
  }

  /** Frees a cached value once the requests made so far are done with it, and then calls `released`. */
  release(node: CachedNode, released: () => void = ignore): void {
    this.#flush();
    this.backend.release(node, released);
  }

  dispose(): Promise<void> {
    this.#flush();
    this.#disposal ??= this.backend.dispose();
    return this.#disposal;
  }

  #flush(): void {
    for (const result of this.#waiting.keys()) this.combine([result]);
  }

  async #compute(targets: readonly Target[]): Promise<void> {
    // A source's bytes are on the host already.
    const remote = targets.filter(({ node }) => node.kind !== 'source');
    for (const { node, into } of targets) if (node.kind === 'source') into?.set(node.bytes);
    if (remote.length === 0) return;
    const profile = await this.backend.execute((isHeld) => planRequest(remote, { isHeld, fuse: fuseRun }));
    const listener = this.settings.profile;
    if (listener) this.lastProfile = profile;
    if (typeof listener === 'function') listener(profile);
  }
}
