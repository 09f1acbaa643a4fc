/** Lends out a fixed set of things. Borrowers wait in line when all are out. */
export class Lender<T> {
  readonly items: readonly T[];
  readonly #idle: T[];
  readonly #waiting: ((item: T) => void)[] = [];

  constructor(items: readonly T[]) {
    this.items = items;
    this.#idle = items.toReversed();
  }

  /** The one that came back last goes out first, so a light load keeps only one warm. */
  borrow(): Promise<T> {
    const item = this.#idle.pop();
    return item === undefined ? new Promise((resolve) => this.#waiting.push(resolve)) : Promise.resolve(item);
  }

  giveBack(item: T): void {
    const next = this.#waiting.shift();
    if (next) next(item);
    else this.#idle.push(item);
  }
}
