import type { CachedNode, SourceNode } from '../graph/nodes.js';

/** So few that a stream of frames settles on the same buffers, and so many that an editor's layers stay put. */
const MOST_UNPINNED = 16;

type Key = CachedNode | SourceNode;

/** The values that a backend holds between requests. Unpinned ones make way, least recently used first. */
export class ValueCache<Entry> {
  // Nodes are held weakly, so that a cached copy does not keep a source's host memory alive.
  readonly #slots = new WeakMap<Key, { entry?: Entry }>();
  readonly #unpinned = new Set<{ entry?: Entry }>();
  readonly #discard: (entry: Entry) => void;

  constructor(discard: (entry: Entry) => void) {
    this.#discard = discard;
  }

  /** Counts as a use. */
  get(node: Key): Entry | undefined {
    const slot = this.#slots.get(node);
    if (slot && this.#unpinned.delete(slot)) this.#unpinned.add(slot);
    return slot?.entry;
  }

  set(node: Key, entry: Entry): void {
    this.delete(node);
    const slot = { entry };
    this.#slots.set(node, slot);
    if (node.kind === 'source' || !node.pinned) this.#unpinned.add(slot);
    if (this.#unpinned.size > MOST_UNPINNED) this.evictOldest();
  }

  delete(node: Key): void {
    const slot = this.#slots.get(node);
    if (slot) this.#empty(slot);
  }

  /** False where only pinned values are left. */
  evictOldest(): boolean {
    const [oldest] = this.#unpinned;
    if (oldest) this.#empty(oldest);
    return oldest !== undefined;
  }

  #empty(slot: { entry?: Entry }): void {
    this.#unpinned.delete(slot);
    if (slot.entry !== undefined) this.#discard(slot.entry);
    slot.entry = undefined;
  }
}
