// For small data, waiting for the device costs more than copying. So it travels with its frame's own submission.
import { isShared, roundUp } from '../../core/memory.js';
import type { DeviceBuffer } from '../../graph/gpu-pass.js';
import type { CheckedDevice } from '../device/checked-device.js';
import { BufferUsage, MapMode } from '../device/flags.js';
import type { Download } from './downloads.js';
import { forEachRun } from './runs.js';

export const SMALL_TRANSFER_BYTES = 2 ** 20;

export function writeSmall(queue: GPUQueue, host: Uint8Array, contents: DeviceBuffer, buffer: GPUBuffer): void {
  const { byteLength } = contents;
  // Writing straight from shared memory crashes Dawn.
  const bytes = host.length === byteLength && !isShared(host) ? host : new Uint8Array(byteLength);
  if (bytes !== host) forEachRun(host, contents, 0, byteLength, (run, at) => bytes.set(run, at));
  queue.writeBuffer(buffer, 0, bytes as Uint8Array<ArrayBuffer>);
}

/** One frame's small results, side by side in a buffer that is mapped once. */
export class Readback {
  readonly #device: CheckedDevice;
  #buffer: GPUBuffer | undefined;
  #places: (Download & { readonly offset: number })[] = [];
  #size = 0;

  constructor(device: CheckedDevice) {
    this.#device = device;
  }

  get isEmpty(): boolean {
    return this.#size === 0;
  }

  /** Takes on the downloads that it has room for, and gives the others. */
  async reset(downloads: readonly Download[]): Promise<Download[]> {
    this.#places = [];
    this.#size = 0;
    const others: Download[] = [];
    for (const download of downloads) {
      const end = roundUp(this.#size + download.from.byteLength, 8);
      if (end > SMALL_TRANSFER_BYTES) others.push(download);
      else if (end > this.#size) {
        this.#places.push({ offset: this.#size, ...download });
        this.#size = end;
      }
    }
    const usage = BufferUsage.MAP_READ | BufferUsage.COPY_DST;
    if (!this.isEmpty) this.#buffer ??= await this.#device.createBuffer('small results', SMALL_TRANSFER_BYTES, usage);
    return others;
  }

  /** After the frame's passes. */
  encode(encoder: GPUCommandEncoder, bufferOf: (named: DeviceBuffer) => GPUBuffer): void {
    for (const { from, offset } of this.#places) {
      encoder.copyBufferToBuffer(bufferOf(from), 0, this.#buffer as GPUBuffer, offset, from.byteLength);
    }
  }

  /** Fills the host's arrays, unless `accepted` says that the submission failed. It may be called before that is known. */
  async read(accepted: Promise<void>): Promise<void> {
    const buffer = this.#buffer as GPUBuffer;
    try {
      await this.#device.wait('reading back results', buffer.mapAsync(MapMode.READ, 0, this.#size));
      await accepted;
      const bytes = new Uint8Array(buffer.getMappedRange(0, this.#size));
      for (const { from, into, offset } of this.#places) {
        forEachRun(into, from, 0, from.byteLength, (run, at) =>
          run.set(bytes.subarray(offset + at, offset + at + run.length)),
        );
      }
    } finally {
      this.#places = [];
      buffer.unmap();
    }
  }

  destroy(): void {
    this.#buffer?.destroy();
  }
}
