import { LruCache } from '../core/lru-cache.js';
import type { CachedNode, SourceNode } from '../graph/nodes.js';

/** Enough for an editor's layers to stay put. */
const MOST_UNPINNED = 16;

type Key = CachedNode | SourceNode;

/** Where one node's value is held, until it is evicted. */
interface Holder<Held> {
  held?: Held;
  /** For the copy of a source, its size. */
  readonly sourceBytes?: number;
}

/** The values that a backend holds between requests. Unpinned ones make way, least recently used first. */
export class ValueCache<Held> {
  // Nodes are held weakly, so that a cached copy does not keep a source's host memory alive.
  readonly #holders = new WeakMap<Key, Holder<Held>>();
  readonly #unpinned = new LruCache<Holder<Held>, true>(MOST_UNPINNED, (_, holder) => this.#empty(holder));
  /** Sources' first copies, which nothing has asked for since. */
  readonly #onTrial = new Set<Holder<Held>>();
  readonly #collected = new FinalizationRegistry<Holder<Held>>((holder) => this.#drop(holder));
  readonly #discard: (held: Held) => void;

  constructor(discard: (held: Held) => void) {
    this.#discard = discard;
  }

  /** Counts as a use. */
  get(node: Key): Held | undefined {
    const holder = this.#holders.get(node);
    if (!holder) return undefined;
    this.#unpinned.get(holder);
    this.#onTrial.delete(holder);
    return holder.held;
  }

  set(node: Key, held: Held): void {
    this.delete(node);
    const holder = { held, sourceBytes: node.kind === 'source' ? node.bytes.length : undefined };
    if (node.kind === 'source' && !this.#holders.has(node)) this.#onTrial.add(holder);
    this.#holders.set(node, holder);
    if (node.kind === 'source') this.#collected.register(node, holder);
    if (node.kind === 'source' || !node.pinned) this.#unpinned.set(holder, true);
  }

  delete(node: Key): void {
    const holder = this.#holders.get(node);
    if (holder) this.#drop(holder);
  }

  /**
   * Drops the copies of sources that have been used only once. Called when other pixels come, it lets a stream of frames
   * live in one buffer. A source that comes back is then held like any other value.
   */
  endTrials(): void {
    for (const holder of this.#onTrial) this.#drop(holder);
  }

  /** Keeps the copies of the sources `inUse`, and of the others only the most recent `mostBytes`. */
  trimSources(inUse: readonly Key[], mostBytes: number): void {
    const spared = new Set(inUse.map((node) => this.#holders.get(node)));
    let bytes = 0;
    for (const holder of [...this.#unpinned.keys()].reverse()) {
      if (holder.sourceBytes === undefined || spared.has(holder)) continue;
      bytes += holder.sourceBytes;
      if (bytes > mostBytes) this.#drop(holder);
    }
  }

  /** False where only pinned values are left. */
  evictOldest(): boolean {
    return this.#unpinned.evictOldest();
  }

  #drop(holder: Holder<Held>): void {
    this.#unpinned.delete(holder);
    this.#empty(holder);
  }

  #empty(holder: Holder<Held>): void {
    if (holder.held !== undefined) this.#discard(holder.held);
    holder.held = undefined;
    this.#onTrial.delete(holder);
  }
}
