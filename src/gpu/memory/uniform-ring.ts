import { roundUp } from '../../core/memory.js';
import type { CheckedDevice } from '../device/checked-device.js';
import { BufferUsage } from '../device/flags.js';

const FIRST_SIZE = 2 ** 16;
const USAGE = BufferUsage.UNIFORM | BufferUsage.STORAGE | BufferUsage.COPY_DST;

/** One frame's uniforms and small tables: slices of one buffer, filled on the host and sent in one write. */
export class UniformRing {
  bytes = new Uint8Array(0);
  view = new DataView(this.bytes.buffer);
  readonly #device: CheckedDevice;
  readonly #alignment: number;
  #buffer: GPUBuffer | undefined;
  #sent = 0;
  #filled = 0;

  constructor(device: CheckedDevice) {
    const { minUniformBufferOffsetAlignment, minStorageBufferOffsetAlignment } = device.raw.limits;
    this.#device = device;
    this.#alignment = Math.max(minUniformBufferOffsetAlignment, minStorageBufferOffsetAlignment, 16);
  }

  get buffer(): GPUBuffer {
    return this.#buffer as GPUBuffer;
  }

  /** How far the next slice lies from one of this size. */
  readonly strideOf = (size: number): number => roundUp(Math.max(size, 1), this.#alignment);

  /** Empties the ring, and grows it if it cannot hold this many bytes. */
  async reset(needed: number): Promise<void> {
    this.#sent = this.#filled = 0;
    if (this.#buffer && needed <= this.bytes.length) return;
    const size = Math.max(FIRST_SIZE, 2 ** Math.ceil(Math.log2(needed)));
    const buffer = await this.#device.createBuffer('the uniform ring', size, USAGE);
    this.destroy();
    this.#buffer = buffer;
    this.bytes = new Uint8Array(size);
    this.view = new DataView(this.bytes.buffer);
  }

  /** Slices must be filled in order. */
  markFilled(offset: number, size: number): void {
    this.#filled = offset + this.strideOf(size);
  }

  /** Sends the new slices. It must come before the submission that reads them. */
  flush(): void {
    const size = this.#filled - this.#sent;
    if (size > 0) this.#device.raw.queue.writeBuffer(this.buffer, this.#sent, this.bytes, this.#sent, size);
    this.#sent = this.#filled;
  }

  destroy(): void {
    this.#buffer?.destroy();
    this.#buffer = undefined;
  }
}
