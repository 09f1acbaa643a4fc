/** Work that has started and not ended. It only waits: failures are for whoever started the work. */
export class WaitGroup {
  readonly #pending = new Set<Promise<unknown>>();

  get size(): number {
    return this.#pending.size;
  }

  add(work: Promise<unknown>): void {
    const end = (): boolean => this.#pending.delete(ended);
    const ended: Promise<unknown> = work.then(end, end);
    this.#pending.add(ended);
  }

  /** There must be some. */
  async oneEnded(): Promise<void> {
    await Promise.race(this.#pending);
  }

  /** Work that is added later is not waited for. */
  async allEnded(): Promise<void> {
    await Promise.all(this.#pending);
  }
}

export function ignore(): undefined {}

/** Like `Promise.all`, but after a failure it waits for the rest, which may still be using shared memory. */
export async function allFinished<T>(promises: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}
