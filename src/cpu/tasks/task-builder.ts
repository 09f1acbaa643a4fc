import { KilnError } from '../../core/errors.js';
import { bytesOf, formatBytes, roundUp } from '../../core/memory.js';
import type { Region } from '../../core/region.js';
import type { Call, CpuTask, Entry } from '../../graph/cpu-pass.js';
import { type CallGroup, HEAP_START, type Task, type Transfer } from './task.js';

const SPARE_BYTES = 64;
/** Half of the address space, so that addresses stay positive as 32-bit integers. */
const MOST_BYTES = 2 ** 31;

/** Lays out one task's memory while a kernel describes its work. */
export class TaskBuilder implements CpuTask {
  readonly loads: Transfer[] = [];
  readonly stores: Transfer[] = [];
  readonly #groups: CallGroup[] = [];
  #end = HEAP_START;

  scratch(byteLength: number): number {
    const address = this.#end;
    this.#end += roundUp(byteLength, 64) + SPARE_BYTES;
    if (this.#end <= MOST_BYTES) return address;
    throw new KilnError(
      'out-of-memory',
      `one piece of work needs ${formatBytes(this.#end)}, and a CPU thread has ${formatBytes(MOST_BYTES)}`,
    );
  }

  read(data: ArrayBufferView): number {
    return this.#place(data, this.loads);
  }

  write(data: ArrayBufferView): number {
    return this.#place(data, this.stores);
  }

  call(entry: Entry, ...args: number[]): void {
    this.#groups.push({ calls: [{ entry, args }] });
  }

  callForSpans(region: Region, calls: readonly Call[]): void {
    this.#groups.push({ calls, region });
  }

  build(): Task {
    return { memoryBytes: this.#end, loads: this.loads, groups: this.#groups, stores: this.stores };
  }

  #place(data: ArrayBufferView, transfers: Transfer[]): number {
    const size = data.byteLength;
    const address = this.scratch(size);
    transfers.push({ host: { bytes: bytesOf(data), pitch: size }, address, pitch: size, rowBytes: size, rowCount: 1 });
    return address;
  }
}
