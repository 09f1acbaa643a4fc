/** The method through which `kiln.run` asks a lazy thing for its result. */
export const RESULT: unique symbol = Symbol('result');

/** Something that `kiln.run` can compute: an image, an array or a query. */
export interface Computable<T> {
  [RESULT](): Promise<T>;
}

/** A small result that is computed when it is first awaited, or as a part of `kiln.run`. */
export class Query<T> implements Promise<T>, Computable<T> {
  readonly [Symbol.toStringTag] = 'Query';
  readonly #start: () => Promise<T>;
  #result: Promise<T> | undefined;

  /** @internal */
  constructor(start: () => Promise<T>) {
    this.#start = start;
  }

  [RESULT](): Promise<T> {
    this.#result ??= this.#start();
    return this.#result;
  }

  // biome-ignore lint/suspicious/noThenProperty: being awaited is what a query is for
  then<Fulfilled = T, Rejected = never>(
    onFulfilled?: ((value: T) => Fulfilled | PromiseLike<Fulfilled>) | null,
    onRejected?: ((reason: unknown) => Rejected | PromiseLike<Rejected>) | null,
  ): Promise<Fulfilled | Rejected> {
    return this[RESULT]().then(onFulfilled, onRejected);
  }

  catch<Rejected = never>(
    onRejected?: ((reason: unknown) => Rejected | PromiseLike<Rejected>) | null,
  ): Promise<T | Rejected> {
    return this[RESULT]().catch(onRejected);
  }

  finally(onSettled?: (() => void) | null): Promise<T> {
    return this[RESULT]().finally(onSettled);
  }
}
