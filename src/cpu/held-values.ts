import type { CachedNode } from '../graph/nodes.js';
import type { HostAllocator, HostValues } from '../plan/host-values.js';
import { type Plan, valuesOf } from '../plan/plan.js';
import { ValueCache } from '../plan/value-cache.js';

/** The CPU backend's cache. Memory that came from the pool goes back to it, so a stream of frames allocates nothing. */
export class HeldValues {
  /** It changes whenever a plan might. */
  version = 0;
  readonly #pool: HostAllocator;
  #cache = new ValueCache<Uint8Array>((bytes) => this.letGo(bytes));
  /** How many nodes and running requests hold each piece of pooled memory. A source's own memory has no count. */
  readonly #holders = new WeakMap<Uint8Array, number>();

  constructor(pool: HostAllocator) {
    this.#pool = pool;
  }

  get(node: CachedNode): Uint8Array | undefined {
    return this.#cache.get(node);
  }

  delete(node: CachedNode): void {
    this.version++;
    this.#cache.delete(node);
  }

  clear(): void {
    this.#cache = new ValueCache((bytes) => this.letGo(bytes));
  }

  /** Keeps a value out of the pool until `letGo`, even if another request evicts it. */
  retain(node: CachedNode): Uint8Array | undefined {
    const bytes = this.get(node);
    if (bytes) this.#count(bytes, 1);
    return bytes;
  }

  letGo(bytes: Uint8Array): void {
    if (this.#count(bytes, -1) === 0) this.#pool.give(bytes);
  }

  /** Takes over what a finished plan is to cache. */
  add(plan: Plan, values: HostValues): void {
    const cached = valuesOf(plan).filter(({ cacheAs }) => cacheAs.length > 0);
    this.version += cached.length;
    // All are counted first, since adding one may evict another.
    for (const value of cached) {
      if (!value.source && !value.held) this.#holders.set(values.of(value), 0);
      this.#count(values.of(value), value.cacheAs.length);
    }
    for (const value of cached) for (const node of value.cacheAs) this.#cache.set(node, values.of(value));
  }

  #count(bytes: Uint8Array, change: number): number | undefined {
    const holders = this.#holders.get(bytes);
    if (holders === undefined) return undefined;
    this.#holders.set(bytes, holders + change);
    return holders + change;
  }
}
