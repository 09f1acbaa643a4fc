/** The one bounded cache. Past its capacity, the entry that was used least recently makes way. */
export class LruCache<Key, Value> {
  /** Least recently used first. */
  readonly #entries = new Map<Key, Value>();
  readonly #capacity: number;
  readonly #onEvict: ((value: Value, key: Key) => void) | undefined;

  /** `onEvict` is told of entries that make way, and not of those that are deleted or replaced. */
  constructor(capacity: number, onEvict?: (value: Value, key: Key) => void) {
    this.#capacity = capacity;
    this.#onEvict = onEvict;
  }

  /** Counts as a use. */
  get(key: Key): Value | undefined {
    const value = this.#entries.get(key);
    if (value !== undefined) this.set(key, value);
    return value;
  }

  /** Does not count as a use. */
  peek(key: Key): Value | undefined {
    return this.#entries.get(key);
  }

  getOrCreate(key: Key, create: () => Value): Value {
    const value = this.#entries.get(key) ?? create();
    this.set(key, value);
    return value;
  }

  set(key: Key, value: Value): void {
    this.#entries.delete(key);
    this.#entries.set(key, value);
    if (this.#entries.size > this.#capacity) this.evictOldest();
  }

  delete(key: Key): void {
    this.#entries.delete(key);
  }

  /** The least recently used first. */
  keys(): Iterable<Key> {
    return this.#entries.keys();
  }

  clear(): void {
    this.#entries.clear();
  }

  /** False where the cache is empty. */
  evictOldest(): boolean {
    const [oldest] = this.#entries;
    if (!oldest) return false;
    this.#entries.delete(oldest[0]);
    this.#onEvict?.(oldest[1], oldest[0]);
    return true;
  }
}
