import { HEAP_START, SPAN_BYTES } from '../../core/abi.js';
import { KilnError } from '../../core/errors.js';
import { bytesOf, formatBytes, roundUp } from '../../core/memory.js';
import type { Region } from '../../core/region.js';
import { SIGNATURES } from '../../generated/signatures.js';
import type { Address, Call, CpuTask, SpanCall } from '../../graph/cpu-pass.js';
import type { CallGroup, Entry, Task, Transfer } from './task.js';

const SPARE_BYTES = 64;
/** Half of the address space, so that addresses stay positive as 32-bit integers. */
const MOST_BYTES = 2 ** 31;

export function resolveCall({ entry, args = {} }: Call | SpanCall): { entry: Entry; args: (number | DataView)[] } {
  if (typeof entry !== 'number') return { entry, args: Object.values(args) };
  const [name, inOrder] = SIGNATURES[entry];
  return { entry: name, args: inOrder(args as never) };
}

/** Lays out one task's memory while a kernel describes its work. */
export class TaskBuilder implements CpuTask {
  readonly loads: Transfer[] = [];
  readonly stores: Transfer[] = [];
  readonly #groups: CallGroup[] = [];
  #end = HEAP_START;

  scratch(byteLength: number): Address {
    const address = this.#end;
    this.#end += roundUp(byteLength, 64) + SPARE_BYTES;
    if (this.#end <= MOST_BYTES) return address as Address;
    throw new KilnError(
      'out-of-memory',
      `one piece of work needs ${formatBytes(this.#end)}, and a CPU thread has ${formatBytes(MOST_BYTES)}`,
    );
  }

  read(data: ArrayBufferView): Address {
    return this.#place(data, this.loads);
  }

  write(data: ArrayBufferView): Address {
    return this.#place(data, this.stores);
  }

  call(call: Call): void {
    this.#groups.push({ calls: [this.#placed(call)] });
  }

  callForSpans(region: Region, calls: readonly SpanCall[]): void {
    const span = this.scratch(SPAN_BYTES);
    this.#groups.push({ calls: calls.map((call) => this.#placed(call, span)), region });
  }

  build(): Task {
    return { memoryBytes: this.#end, loads: this.loads, groups: this.#groups, stores: this.stores };
  }

  /** A struct is copied into the thread's memory, and passed by its address. */
  #placed(call: Call | SpanCall, ...first: number[]): CallGroup['calls'][number] {
    const { entry, args } = resolveCall(call);
    return { entry, args: [...first, ...args.map((it) => (typeof it === 'number' ? it : this.read(it)))] };
  }

  #place(data: ArrayBufferView, transfers: Transfer[]): Address {
    const size = data.byteLength;
    const address = this.scratch(size);
    transfers.push({ host: { bytes: bytesOf(data), pitch: size }, address, pitch: size, rowBytes: size, rowCount: 1 });
    return address;
  }
}
