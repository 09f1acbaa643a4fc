import { LruCache } from '../core/lru-cache.js';
import type { CachedNode, SourceNode } from '../graph/nodes.js';

/** So few that a stream of frames settles on the same buffers, and so many that an editor's layers stay put. */
const MOST_UNPINNED = 16;

type Key = CachedNode | SourceNode;

/** Where one node's value is held, until it is evicted. */
interface Holder<Held> {
  held?: Held;
}

/** The values that a backend holds between requests. Unpinned ones make way, least recently used first. */
export class ValueCache<Held> {
  // Nodes are held weakly, so that a cached copy does not keep a source's host memory alive.
  readonly #holders = new WeakMap<Key, Holder<Held>>();
  readonly #unpinned = new LruCache<Holder<Held>, true>(MOST_UNPINNED, (_, holder) => this.#empty(holder));
  readonly #discard: (held: Held) => void;

  constructor(discard: (held: Held) => void) {
    this.#discard = discard;
  }

  /** Counts as a use. */
  get(node: Key): Held | undefined {
    const holder = this.#holders.get(node);
    if (holder) this.#unpinned.get(holder);
    return holder?.held;
  }

  set(node: Key, held: Held): void {
    this.delete(node);
    const holder = { held };
    this.#holders.set(node, holder);
    if (node.kind === 'source' || !node.pinned) this.#unpinned.set(holder, true);
  }

  delete(node: Key): void {
    const holder = this.#holders.get(node);
    if (!holder) return;
    this.#unpinned.delete(holder);
    this.#empty(holder);
  }

  /** False where only pinned values are left. */
  evictOldest(): boolean {
    return this.#unpinned.evictOldest();
  }

  #empty(holder: Holder<Held>): void {
    if (holder.held !== undefined) this.#discard(holder.held);
    holder.held = undefined;
  }
}
