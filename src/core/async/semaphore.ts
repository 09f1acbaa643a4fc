// The one way to wait in line. A mutex is a semaphore of capacity 1, and a pool is one beside a list of idle things.
import { abortError, onAbort, throwIfAborted } from './abort.js';

export interface Claim {
  /** How much of the capacity to take; by default 1. A claim on more than there is runs alone. */
  readonly weight?: number;
  /** Aborting it leaves the line. It does not stop work that has started. */
  readonly signal?: AbortSignal;
  /** Lets every claim that is not in the background go first. */
  readonly background?: boolean;
}

interface Waiter {
  readonly weight: number;
  grant(): void;
}

/** Shares out a capacity, first come, first served: a light claim never overtakes a heavy one. */
export class Semaphore {
  readonly capacity: number;
  readonly #line = new Set<Waiter>();
  readonly #backgroundLine = new Set<Waiter>();
  #taken = 0;

  constructor(capacity = 1) {
    this.capacity = Math.ceil(capacity);
  }

  /** Resolves to the function that gives the claim back, which must be called once. */
  acquire({ weight: wanted = 1, signal, background }: Claim = {}): Promise<() => void> {
    const weight = Math.min(Math.ceil(wanted), this.capacity);
    const line = background ? this.#backgroundLine : this.#line;
    const release = (): void => {
      this.#taken -= weight;
      this.#admit();
    };
    if (this.#isNobodyWaiting && this.#taken + weight <= this.capacity && !signal?.aborted) {
      this.#taken += weight;
      return Promise.resolve(release);
    }
    return new Promise((resolve, reject) => {
      throwIfAborted(signal);
      const stopListening = onAbort(signal, (aborted) => {
        line.delete(waiter);
        reject(abortError(aborted));
        this.#admit();
      });
      const grant = (): void => {
        stopListening();
        resolve(release);
      };
      const waiter = { weight, grant };
      line.add(waiter);
      this.#admit();
    });
  }

  /** Holds the claim while `action` runs. The action never starts before this call has returned. */
  async run<T>(action: () => T | Promise<T>, claim?: Claim): Promise<T> {
    const release = await this.acquire(claim);
    try {
      return await action();
    } finally {
      release();
    }
  }

  get #isNobodyWaiting(): boolean {
    return this.#line.size + this.#backgroundLine.size === 0;
  }

  #admit(): void {
    if (this.#isNobodyWaiting) return;
    for (const line of [this.#line, this.#backgroundLine]) {
      for (const waiter of line) {
        if (this.#taken + waiter.weight > this.capacity) return;
        line.delete(waiter);
        this.#taken += waiter.weight;
        waiter.grant();
      }
    }
  }
}

/**
 * Calls `use` on each item in order, with at most `limit` calls under way. An item is fetched only once there is room
 * for it. The first failure stops the loop, and is thrown when the calls under way have settled.
 */
export async function forEachConcurrently<T>(
  items: Iterable<T> | AsyncIterable<T>,
  limit: number,
  use: (item: T) => Promise<unknown>,
): Promise<void> {
  const semaphore = new Semaphore(limit);
  const failures: unknown[] = [];
  const fail = (error: unknown): void => void failures.push(error);
  let release = await semaphore.acquire();
  try {
    for await (const item of items) {
      if (failures.length > 0) break;
      use(item).catch(fail).finally(release);
      release = await semaphore.acquire();
    }
  } catch (error) {
    fail(error);
  }
  release();
  await semaphore.acquire({ weight: limit });
  if (failures.length > 0) throw failures[0];
}
