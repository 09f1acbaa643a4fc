/** A value that may take long to work out. Its generator yields wherever the event loop should have a turn. */
export class Stepwise<T> {
  readonly #work: Generator<void, T>;
  #last: IteratorResult<void, T> | undefined;

  constructor(work: Generator<void, T>) {
    this.#work = work;
  }

  /** Does all that is left at once. */
  get value(): T {
    while (!this.#last?.done) this.#last = this.#work.next();
    return this.#last.value;
  }

  /** Does what is left step by step. Several callers may take steps in turn, and any may give up. */
  *steps(): Generator<void, T> {
    while (!this.#last?.done) {
      this.#last = this.#work.next();
      if (!this.#last.done) yield;
    }
    return this.#last.value;
  }
}
