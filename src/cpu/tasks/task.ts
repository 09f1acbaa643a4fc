// A task copies rows into a thread's WebAssembly memory, makes some calls, and copies rows out again. Images stay in
// host memory, since WebAssembly's stops at 4 GiB and never shrinks.
import { SPAN_PIXELS } from '../../core/abi.js';
import { copyRows, type Rows } from '../../core/memory.js';
import type { Region } from '../../core/region.js';
import type { ScriptEntry } from '../../graph/cpu-pass.js';

/** Text names a WebAssembly export. */
export type Entry = string | ScriptEntry;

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
}

const PAGE_BYTES = 2 ** 16;

type Routine = (...args: number[]) => void;

/** One instance of the kernels, with its private memory. */
export class TaskRunner {
  readonly #exports: WebAssembly.Exports;
  readonly #memory: WebAssembly.Memory;

  constructor(instance: WebAssembly.Instance) {
    this.#exports = instance.exports;
    this.#memory = instance.exports.memory as WebAssembly.Memory;
  }

  run({ memoryBytes, loads, groups, stores }: Task): void {
    const missing = memoryBytes - this.#memory.buffer.byteLength;
    if (missing > 0) this.#memory.grow(Math.ceil(missing / PAGE_BYTES));
    for (const load of loads) copyRows(load.host, this.#rows(load), load.rowBytes, load.rowCount);
    for (const group of groups) this.#perform(group);
    for (const store of stores) copyRows(this.#rows(store), store.host, store.rowBytes, store.rowCount);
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
    const routine = this.#exports[entry];
    if (typeof routine !== 'function') throw new Error(`the WebAssembly module has no export named ${entry}`);
    return routine as Routine;
  }
}
