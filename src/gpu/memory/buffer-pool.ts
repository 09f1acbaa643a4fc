import { KilnError } from '../../core/errors.js';
import { formatBytes, roundUp, sizeClass } from '../../core/memory.js';
import type { CheckedDevice } from '../device/checked-device.js';
import { BufferUsage } from '../device/flags.js';

const USAGE = BufferUsage.STORAGE | BufferUsage.COPY_SRC | BufferUsage.COPY_DST | BufferUsage.INDIRECT;
/** A buffer that this many loans have passed over is no longer part of the workload. */
const STALE_AFTER_LOANS = 512;

/** Where sizes keep changing, as from photo to photo, no more than this share of the budget is kept in vain. */
export const SPARE_SHARE = 1 / 16;

/** In bytes of device memory. */
export interface MemoryLimits {
  /** Caches make way, and plans run in tiles, to stay within it. */
  readonly budget: number;
  /** For what can do neither, such as kept results. */
  readonly ceiling: number;
}

/** A pooled buffer on loan. It goes back when its last user, a frame or the cache, lets go. */
export class Lease {
  readonly buffer: GPUBuffer;
  readonly #giveBack: () => void;
  #users = 1;

  constructor(buffer: GPUBuffer, giveBack: () => void) {
    this.buffer = buffer;
    this.#giveBack = giveBack;
  }

  retain(): this {
    this.#users++;
    return this;
  }

  release(): void {
    if (--this.#users === 0) this.#giveBack();
  }
}

/** Storage buffers, reused by size class, whose total stays within a budget. */
export class BufferPool {
  readonly budget: number;
  readonly ceiling: number;
  readonly #device: CheckedDevice;
  readonly #largestBuffer: number;
  readonly #reclaim: () => Promise<boolean>;
  readonly #all = new Set<GPUBuffer>();
  /** Oldest first. */
  readonly #idle: { buffer: GPUBuffer; size: number; since: number }[] = [];
  #bytes = 0;
  #loans = 0;

  /** `reclaim` tries to get a lease released, and resolves to false when there is nothing left to try. */
  constructor(
    device: CheckedDevice,
    { budget, ceiling }: MemoryLimits,
    largestBuffer: number,
    reclaim: () => Promise<boolean>,
  ) {
    this.#device = device;
    this.budget = budget;
    this.ceiling = ceiling;
    this.#largestBuffer = largestBuffer;
    this.#reclaim = reclaim;
  }

  /** The size of the buffer that a loan of `byteLength` gets. */
  readonly sizeFor = (byteLength: number): number =>
    Math.max(roundUp(byteLength, 16), Math.min(sizeClass(byteLength), this.#largestBuffer));

  /** Loans must be asked for one at a time. `labelOf` says what an error calls the buffer. */
  async lease(labelOf: () => string, byteLength: number): Promise<Lease> {
    const size = this.sizeFor(byteLength);
    this.#loans++;
    while (this.#idle.length > 0 && this.#loans - this.#idle[0].since > STALE_AFTER_LOANS) this.#destroyOldestIdle();
    const buffer = await this.#find(labelOf, size);
    return new Lease(buffer, () => this.#idle.push({ buffer, size, since: this.#loans }));
  }

  /** Destroys idle buffers, the oldest first, until they come to at most `mostBytes`. */
  trim(mostBytes = 0): void {
    while (this.#idle.reduce((total, { size }) => total + size, 0) > mostBytes) this.#destroyOldestIdle();
  }

  destroy(): void {
    for (const buffer of this.#all) buffer.destroy();
    this.#all.clear();
  }

  async #find(labelOf: () => string, size: number): Promise<GPUBuffer> {
    do {
      const found = this.#idle.findLastIndex((idle) => idle.size === size);
      if (found >= 0) return this.#idle.splice(found, 1)[0].buffer;
      this.trim(Math.max(SPARE_SHARE * this.budget, 2 * size));
      while (this.#bytes + size > this.budget && this.#idle.length > 0) this.#destroyOldestIdle();
      if (this.#bytes + size <= this.budget) return this.#create(size);
    } while (await this.#reclaim());
    if (this.#bytes + size <= this.ceiling) return this.#create(size);
    throw new KilnError(
      'out-of-memory',
      `${labelOf()} needs ${formatBytes(size)} of GPU memory, but ${formatBytes(this.#bytes)} of the ` +
        `${formatBytes(this.ceiling)} budget is in use; dispose of kept results, or raise the memoryBudget option`,
    );
  }

  async #create(size: number): Promise<GPUBuffer> {
    const create = (): Promise<GPUBuffer> => this.#device.createBuffer(`a buffer of ${formatBytes(size)}`, size, USAGE);
    const buffer = await create().catch(async (error: KilnError) => {
      if (error.code !== 'out-of-memory') throw error;
      // The card is fuller than the budget knew. Give back all that can be spared, and try once more.
      while (await this.#reclaim());
      this.trim();
      return create();
    });
    this.#all.add(buffer);
    this.#bytes += size;
    return buffer;
  }

  #destroyOldestIdle(): void {
    const [{ buffer, size }] = this.#idle.splice(0, 1);
    this.#all.delete(buffer);
    this.#bytes -= size;
    buffer.destroy();
  }
}
