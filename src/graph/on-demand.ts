// A page downloads some code only once a program has a use for it. The build leaves stubs in its place, which note
// here what they need, and a request waits for that before it is planned. Node has no stubs.
import { KilnError } from '../core/errors.js';

/** What waits for a download: the CPU backend, or every request. */
type Waiter = 'cpu' | 'request';

const wanted = { cpu: new Set<LazyModule>(), request: new Set<LazyModule>() };

/** Gives nothing where all is there. A download that fails stays wanted, and fails only the requests that use it. */
export function downloadWanted(waiter: Waiter): Promise<unknown> | undefined {
  const downloads = wanted[waiter];
  return downloads.size > 0 ? Promise.all(Array.from(downloads, (it) => it.start())) : undefined;
}

export class LazyModule<Module = unknown> {
  readonly #waiter: Waiter;
  readonly #load: () => Promise<Module>;
  #module: Module | undefined;
  #failure: unknown;

  constructor(waiter: Waiter, load: () => Promise<Module>) {
    this.#waiter = waiter;
    this.#load = load;
  }

  get module(): Module {
    if (this.#module) return this.#module;
    const reason = this.#failure ?? 'it comes with the first result that needs it';
    throw new KilnError('read-failed', `the page has not downloaded this part of Kiln: ${reason}`);
  }

  /** Gives the module if it is there, and otherwise has the next request fetch it. */
  want(): Module | undefined {
    if (!this.#module) wanted[this.#waiter].add(this);
    return this.#module;
  }

  async start(): Promise<void> {
    try {
      this.#module = await this.#load();
      wanted[this.#waiter].delete(this);
    } catch (error) {
      this.#failure = error;
    }
  }
}
