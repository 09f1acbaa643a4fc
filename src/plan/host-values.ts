import { CAN_SHARE, copyAll, isShared, shareBytes } from '../core/memory.js';
import { hostBytes } from '../graph/types.js';
import type { Plan, Value } from './plan.js';

export interface HostAllocator {
  take(byteLength: number): Uint8Array;
  give(bytes: Uint8Array): void;
}

/** Where a plan's values lie in host memory while its stages run. */
export class HostValues {
  readonly #plan: Plan;
  readonly #allocator: HostAllocator;
  readonly #bytes = new Map<Value, Uint8Array>();
  readonly #borrowed = new Set<Value>();

  /** `inputs` has the bytes of each of the plan's inputs. */
  constructor(plan: Plan, inputs: readonly Uint8Array[], allocator: HostAllocator) {
    this.#plan = plan;
    this.#allocator = allocator;
    for (const [i, value] of plan.inputs.entries()) this.#bytes.set(value, inputs[i]);
    // Results are written straight into the caller's arrays, unless such an array is also being read.
    const busy = [...inputs];
    for (const { value, into } of plan.reads) {
      if (this.#bytes.has(value) || value.cacheAs.length > 0 || busy.some((bytes) => shareBytes(bytes, into))) continue;
      this.#bytes.set(value, into);
      busy.push(into);
    }
  }

  /** The value's memory, which is allocated at its first use. */
  of(value: Value): Uint8Array {
    let bytes = this.#bytes.get(value);
    if (!bytes) {
      bytes = this.#allocator.take(hostBytes(value.type));
      this.#bytes.set(value, bytes);
      this.#borrowed.add(value);
    }
    return bytes;
  }

  /** Whether workers can reach the value's memory. */
  isShared(value: Value): boolean {
    const bytes = this.#bytes.get(value);
    return bytes ? isShared(bytes) : CAN_SHARE;
  }

  /** Gives back the memory of values that have died. One that stayed inside a stage never had any. */
  release(dead: readonly Value[]): void {
    for (const value of dead) {
      if (!this.#borrowed.delete(value)) continue;
      this.#allocator.give(this.of(value));
      this.#bytes.delete(value);
    }
  }

  /** Fills the callers' arrays, and gives back all that is not to be cached. */
  finish(): void {
    for (const { value, into } of this.#plan.reads) if (this.of(value) !== into) copyAll(this.of(value), into);
    this.release([...this.#borrowed].filter(({ cacheAs }) => cacheAs.length === 0));
  }
}
