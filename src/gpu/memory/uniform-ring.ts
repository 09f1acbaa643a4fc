import { roundUp } from '../../core/memory.js';
import type { CheckedDevice } from '../device/checked-device.js';
import { BufferUsage } from '../device/flags.js';

const FIRST_SIZE = 2 ** 16;
const USAGE = BufferUsage.UNIFORM | BufferUsage.STORAGE | BufferUsage.COPY_DST;

/** One frame's uniforms and small tables: slices of one buffer, filled on the host and sent in one write. */
export class UniformRing {
  readonly #device: CheckedDevice;
  readonly #alignment: number;
  #buffer: GPUBuffer | undefined;
  #host = new Uint8Array(0);
  #view = new DataView(this.#host.buffer);
  #used = 0;

  constructor(device: CheckedDevice) {
    const { minUniformBufferOffsetAlignment, minStorageBufferOffsetAlignment } = device.raw.limits;
    this.#device = device;
    this.#alignment = Math.max(minUniformBufferOffsetAlignment, minStorageBufferOffsetAlignment, 16);
  }

  /** Empties the ring, and grows it if it cannot hold slices of these sizes. */
  async reset(sliceSizes: readonly number[]): Promise<void> {
    this.#used = 0;
    const needed = sliceSizes.reduce((total, size) => total + this.#stride(size), 0);
    if (this.#buffer && needed <= this.#host.length) return;
    const size = Math.max(FIRST_SIZE, 2 ** Math.ceil(Math.log2(needed)));
    const buffer = await this.#device.createBuffer('the uniform ring', size, USAGE);
    this.destroy();
    this.#buffer = buffer;
    this.#host = new Uint8Array(size);
    this.#view = new DataView(this.#host.buffer);
  }

  slice(size: number, fill: (view: DataView, offset: number) => void): GPUBufferBinding {
    const offset = this.#used;
    this.#used += this.#stride(size);
    fill(this.#view, offset);
    return { buffer: this.#buffer as GPUBuffer, offset, size: roundUp(Math.max(size, 1), 16) };
  }

  /** Sends the slices. It must come before the submission that reads them. */
  flush(): void {
    if (this.#buffer && this.#used > 0) this.#device.raw.queue.writeBuffer(this.#buffer, 0, this.#host, 0, this.#used);
  }

  destroy(): void {
    this.#buffer?.destroy();
    this.#buffer = undefined;
  }

  #stride(size: number): number {
    return roundUp(Math.max(size, 1), this.#alignment);
  }
}
