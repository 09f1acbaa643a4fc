import { WaitGroup } from '../../core/async/promises.js';
import type { CheckedDevice } from '../device/checked-device.js';
import { BufferUsage, MapMode } from '../device/flags.js';

/**
 * Staging buffers, kept mapped between uploads. There is one queue, so a copy waits behind the frame before, and its
 * buffer with it. More buffers are then made, so that the host can fill the next frame while this one's kernels run.
 */
export class UploadBuffers {
  readonly #device: CheckedDevice;
  readonly #size: number;
  readonly #all = new Set<GPUBuffer>();
  readonly #mapped: GPUBuffer[] = [];
  readonly #mapping = new WaitGroup();

  constructor(device: CheckedDevice, size: number) {
    this.#device = device;
    this.#size = size;
  }

  /** A mapped buffer. With `most` in use, it waits for one. Calls must come one at a time. */
  async take(most: number): Promise<GPUBuffer> {
    while (this.#mapped.length === 0 && this.#all.size >= most) await this.#mapping.oneEnded();
    return this.#mapped.pop() ?? this.#create();
  }

  /** Call it once the copy out of the buffer has been submitted. */
  giveBack(buffer: GPUBuffer): void {
    const mapping = buffer.mapAsync(MapMode.WRITE).then(
      () => this.#mapped.push(buffer),
      // The device is lost, and making another buffer will say so.
      () => this.#all.delete(buffer),
    );
    this.#mapping.add(mapping);
  }

  async destroy(): Promise<void> {
    await this.#mapping.allEnded();
    for (const buffer of this.#all) buffer.destroy();
  }

  async #create(): Promise<GPUBuffer> {
    const buffer = await this.#device.createBuffer(
      'an upload buffer',
      this.#size,
      BufferUsage.MAP_WRITE | BufferUsage.COPY_SRC,
    );
    await this.#device.wait('mapping an upload buffer', buffer.mapAsync(MapMode.WRITE));
    this.#all.add(buffer);
    return buffer;
  }
}
