import type { CheckedDevice } from '../device/checked-device.js';
import { BufferUsage, MapMode } from '../device/flags.js';
import type { PassTime } from './pass-times.js';

/** A query set holds at most 4,096 timestamps. Passes past that are not measured. */
const MOST_PASSES = 2048;
const FIRST_CAPACITY = 64;

interface Resources {
  readonly capacity: number;
  readonly querySet: GPUQuerySet;
  readonly resolved: GPUBuffer;
  readonly readable: GPUBuffer;
}

/** Timestamps round each compute pass of one frame. */
export class PassTimer {
  readonly #device: CheckedDevice;
  #resources: Resources | undefined;
  #count = 0;

  constructor(device: CheckedDevice) {
    this.#device = device;
  }

  async reset(passCount: number): Promise<void> {
    this.#count = 0;
    const capacity = Math.min(MOST_PASSES, Math.max(FIRST_CAPACITY, 2 ** Math.ceil(Math.log2(passCount))));
    if (this.#resources && this.#resources.capacity >= capacity) return;
    this.destroy();
    const device = this.#device;
    const { QUERY_RESOLVE, COPY_SRC, COPY_DST, MAP_READ } = BufferUsage;
    this.#resources = {
      capacity,
      querySet: await device.check('allocating timestamps', () =>
        device.raw.createQuerySet({ label: 'pass timestamps', type: 'timestamp', count: 2 * capacity }),
      ),
      resolved: await device.createBuffer('resolved timestamps', 16 * capacity, QUERY_RESOLVE | COPY_SRC),
      readable: await device.createBuffer('readable timestamps', 16 * capacity, MAP_READ | COPY_DST),
    };
  }

  /** For the next compute pass's descriptor. */
  nextPass(): GPUComputePassTimestampWrites | undefined {
    if (!this.#resources || this.#count === this.#resources.capacity) return undefined;
    const first = 2 * this.#count++;
    return { querySet: this.#resources.querySet, beginningOfPassWriteIndex: first, endOfPassWriteIndex: first + 1 };
  }

  resolve(encoder: GPUCommandEncoder): void {
    if (!this.#resources || this.#count === 0) return;
    const { querySet, resolved, readable } = this.#resources;
    encoder.resolveQuerySet(querySet, 0, 2 * this.#count, resolved, 0);
    encoder.copyBufferToBuffer(resolved, 0, readable, 0, 16 * this.#count);
  }

  /** In the order of the `nextPass` calls. */
  async read(): Promise<PassTime[]> {
    if (!this.#resources || this.#count === 0) return [];
    const { readable } = this.#resources;
    await this.#device.wait('reading timestamps', readable.mapAsync(MapMode.READ));
    const stamps = new BigInt64Array(readable.getMappedRange().slice(0, 16 * this.#count));
    readable.unmap();
    // A coarsened clock can run backwards.
    const between = (from: number, to: number): number => Math.max(0, Number(stamps[to] - stamps[from]) / 1e6);
    return Array.from({ length: this.#count }, (_, i) => ({
      startMs: between(0, 2 * i),
      ms: between(2 * i, 2 * i + 1),
    }));
  }

  destroy(): void {
    this.#resources?.querySet.destroy();
    this.#resources?.resolved.destroy();
    this.#resources?.readable.destroy();
    this.#resources = undefined;
  }
}
