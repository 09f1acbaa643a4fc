import { WaitGroup } from '../../core/async/promises.js';
import type { CheckedDevice } from '../device/checked-device.js';
import { BufferUsage, MapMode } from '../device/flags.js';

/** A buffer that is mapped for writing. */
export class Staging {
  readonly buffer: GPUBuffer;
  #bytes: Uint8Array | undefined;

  constructor(buffer: GPUBuffer) {
    this.buffer = buffer;
  }

  /** WebGPU gives out a range only once for each mapping. */
  get bytes(): Uint8Array {
    this.#bytes ??= new Uint8Array(this.buffer.getMappedRange());
    return this.#bytes;
  }
}

/**
 * Staging buffers, kept mapped between uploads. There is one queue, so a copy waits behind the frame before, and its
 * buffer with it. More buffers are then made, so that the host can fill the next frame while this one's kernels run.
 */
export class UploadBuffers {
  readonly #device: CheckedDevice;
  readonly #size: number;
  readonly #all = new Set<GPUBuffer>();
  readonly #mapped: Staging[] = [];
  readonly #mapping = new WaitGroup();

  constructor(device: CheckedDevice, size: number) {
    this.#device = device;
    this.#size = size;
  }

  /** A mapped buffer. With `most` in use, it waits for one. Calls must come one at a time. */
  async take(most: number): Promise<Staging> {
    while (this.#mapped.length === 0 && this.#all.size >= most) await this.#mapping.oneEnded();
    return this.#mapped.pop() ?? this.#create();
  }

  /** As many of `count` as are mapped now. Destroying a device unmaps them all. */
  takeIdle(count: number): Staging[] {
    return this.#mapped.every(({ buffer }) => buffer.mapState === 'mapped') ? this.#mapped.splice(-count) : [];
  }

  /** Call it once the copies out of the buffers have been submitted, or are not to be. */
  giveBack(taken: readonly Staging[]): void {
    for (const staging of taken) {
      if (staging.buffer.mapState === 'mapped') this.#mapped.push(staging);
      else this.#mapping.add(this.#mapAgain(staging.buffer));
    }
  }

  /** Destroys the buffers that are not in use. */
  trim(): void {
    for (const { buffer } of this.#mapped.splice(0)) {
      this.#all.delete(buffer);
      buffer.destroy();
    }
  }

  async destroy(): Promise<void> {
    await this.#mapping.allEnded();
    for (const buffer of this.#all) buffer.destroy();
  }

  #mapAgain(buffer: GPUBuffer): Promise<unknown> {
    return this.#device.wait('mapping an upload buffer', buffer.mapAsync(MapMode.WRITE)).then(
      () => this.#mapped.push(new Staging(buffer)),
      // The device is lost, and making another buffer will say so.
      () => this.#all.delete(buffer),
    );
  }

  async #create(): Promise<Staging> {
    const buffer = await this.#device.createBuffer(
      'an upload buffer',
      this.#size,
      BufferUsage.MAP_WRITE | BufferUsage.COPY_SRC,
    );
    await this.#device.wait('mapping an upload buffer', buffer.mapAsync(MapMode.WRITE));
    this.#all.add(buffer);
    return new Staging(buffer);
  }
}
