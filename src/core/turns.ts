/** Runs asynchronous actions one at a time, in the order that they were asked for. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();

  take<T>(action: () => T | Promise<T>): Promise<T> {
    const result = this.#last.then(action);
    this.#last = result.then(ignore, ignore);
    return result;
  }
}

export function ignore(): void {}

/** Like `Promise.all`, but after a failure it waits for the rest, which may still be using shared memory. */
export async function allFinished<T>(promises: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}
