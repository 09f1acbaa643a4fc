import { abortError, throwIfAborted } from './abort.js';

/** Lets a few actions run at once. The rest wait in line, and leave it as soon as their signal is aborted. */
export class Gate {
  readonly #line = new Set<() => void>();
  readonly #patientLine = new Set<() => void>();
  #free: number;

  constructor(places: number) {
    this.#free = places;
  }

  /** Actions start in the order of the calls, except that a `patient` one lets all others go first. */
  pass<T>(action: () => T | Promise<T>, signal?: AbortSignal, patient = false): Promise<T> {
    const line = patient ? this.#patientLine : this.#line;
    return new Promise((resolve, reject) => {
      throwIfAborted(signal);
      const leave = (): void => {
        line.delete(start);
        reject(abortError(signal as AbortSignal));
      };
      const start = (): void => {
        line.delete(start);
        signal?.removeEventListener('abort', leave);
        resolve(this.#occupy(action));
      };
      line.add(start);
      signal?.addEventListener('abort', leave);
      this.#admit();
    });
  }

  async #occupy<T>(action: () => T | Promise<T>): Promise<T> {
    this.#free--;
    try {
      return await action();
    } finally {
      this.#free++;
      this.#admit();
    }
  }

  #admit(): void {
    const [start] = this.#line.size > 0 ? this.#line : this.#patientLine;
    if (this.#free > 0) start?.();
  }
}
