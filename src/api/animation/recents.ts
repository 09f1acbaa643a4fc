/**
 * The few things that were used last. It is a list, because a Map whose entries change on every frame leaves a chain of
 * old tables, which keeps their garbage until a full collection.
 */
export class Recents<T> {
  /** Oldest first. */
  readonly #items: T[] = [];
  readonly #most: number;

  constructor(most: number) {
    this.#most = most;
  }

  /** The newest that passes the test. */
  find(test: (item: T) => boolean): T | undefined {
    return this.#items.findLast(test);
  }

  /** Makes `item` the newest, and gives the one that has to make way for it. */
  use(item: T): T | undefined {
    const place = this.#items.indexOf(item);
    if (place >= 0) this.#items.splice(place, 1);
    return this.#items.push(item) > this.#most ? this.#items.shift() : undefined;
  }
}
