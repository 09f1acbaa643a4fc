// A task copies rows into a thread's WebAssembly memory, makes some calls, and copies rows out again. Images stay in
// host memory, since WebAssembly's stops at 4 GiB and never shrinks.
import { SPAN_PIXELS } from '../../core/abi.js';
import { LruCache } from '../../core/lru-cache.js';
import { copyRows, type Rows } from '../../core/memory.js';
import type { Region } from '../../core/region.js';
import type { CompiledEntry, ScriptEntry } from '../../graph/cpu-pass.js';

/** Text names a WebAssembly export. */
export type Entry = string | ScriptEntry | CompiledEntry;

/** Rows to copy between host memory and a thread's WebAssembly memory. */
export interface Transfer {
  readonly host: Rows;
  readonly address: number;
  readonly pitch: number;
  readonly rowBytes: number;
  readonly rowCount: number;
}

/** Calls to make once or, with a region, once for each of its spans. */
export interface CallGroup {
  readonly calls: readonly { readonly entry: Entry; readonly args: readonly number[] }[];
  readonly region?: Region;
}

/** Work for one thread, as plain data that can be posted to a worker. */
export interface Task {
  readonly memoryBytes: number;
  readonly loads: readonly Transfer[];
  readonly groups: readonly CallGroup[];
  readonly stores: readonly Transfer[];
  /** Nothing waits behind it, so its loops may run for as long as they like. */
  readonly isLong?: boolean;
}

const PAGE_BYTES = 2 ** 16;

/**
 * Only running a user's loop shows how long it takes. A task that was taken for a short one may spend this many
 * instructions in such loops, which is some tens of milliseconds.
 */
const SHORT_FUEL = 10n ** 8n;
const ENDLESS_FUEL = 2n ** 62n;
const MOST_INSTANCES = 64;

export function hasEntry({ groups }: Task, type: 'function' | 'object'): boolean {
  return groups.some(({ calls }) => calls.some(({ entry }) => typeof entry === type));
}

type Routine = (...args: number[]) => void;

/** One instance of the kernels, with its private memory. */
export class TaskRunner {
  readonly #exports: WebAssembly.Exports;
  readonly #memory: WebAssembly.Memory;
  readonly #fuel = new WebAssembly.Global({ value: 'i64', mutable: true }, 0n);
  readonly #compiled = new LruCache<number, Routine>(MOST_INSTANCES);

  constructor(instance: WebAssembly.Instance) {
    this.#exports = instance.exports;
    this.#memory = instance.exports.memory as WebAssembly.Memory;
  }

  /** Gives false where it ran out of fuel. It has then stored nothing, and can be run again as a long task. */
  run({ memoryBytes, loads, groups, stores, isLong }: Task): boolean {
    const missing = memoryBytes - this.#memory.buffer.byteLength;
    if (missing > 0) this.#memory.grow(Math.ceil(missing / PAGE_BYTES));
    for (const load of loads) copyRows(load.host, this.#rows(load), load.rowBytes, load.rowCount);
    this.#fuel.value = isLong ? ENDLESS_FUEL : SHORT_FUEL;
    try {
      for (const group of groups) this.#perform(group);
    } catch (error) {
      if (this.#fuel.value < 0n) return false;
      throw error;
    }
    for (const store of stores) copyRows(this.#rows(store), store.host, store.rowBytes, store.rowCount);
    return true;
  }

  #rows({ address, pitch }: Transfer): Rows {
    return { bytes: new Uint8Array(this.#memory.buffer, address), pitch };
  }

  #perform({ calls, region }: CallGroup): void {
    const routines = calls.map(({ entry }) => this.#routine(entry));
    if (!region) {
      for (const [i, { args }] of calls.entries()) routines[i](...args);
      return;
    }
    const right = region.x + region.width;
    for (let y = region.y; y < region.y + region.height; y++) {
      for (let x = region.x; x < right; x += SPAN_PIXELS) {
        const count = Math.min(SPAN_PIXELS, right - x);
        for (let i = 0; i < calls.length; i++) routines[i](x, y, count, ...calls[i].args);
      }
    }
  }

  #routine(entry: Entry): Routine {
    if (typeof entry === 'function') return (...args) => entry(this.#memory.buffer, ...args);
    if (typeof entry === 'object') {
      const host = { memory: this.#memory, fuel: this.#fuel };
      return this.#compiled.getOrCreate(
        entry.id,
        () => new WebAssembly.Instance(entry.module, { host }).exports.run as Routine,
      );
    }
    const routine = this.#exports[entry];
    if (typeof routine !== 'function') throw new Error(`the WebAssembly module has no export named ${entry}`);
    return routine as Routine;
  }
}
