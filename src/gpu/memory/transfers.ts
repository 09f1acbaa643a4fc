import { allFinished } from '../../core/async/promises.js';
import { forEachConcurrently, Semaphore } from '../../core/async/semaphore.js';
import { roundUp } from '../../core/memory.js';
import type { DeviceBuffer } from '../../graph/gpu-pass.js';
import type { CheckedDevice } from '../device/checked-device.js';
import { BufferUsage, MapMode } from '../device/flags.js';
import { forEachRun } from './runs.js';
import { UploadBuffers } from './upload-buffers.js';

// Each chunk costs a submission, and a large one outgrows the host's cache. Two H100 hosts did best at 2 and at 8 MiB.
const LARGEST_CHUNK = 2 ** 22;
const SMALLEST_CHUNK = 2 ** 20;
/** Nothing overlaps the first and the last chunk, so smaller data is still cut into about this many. */
const CHUNKS = 6;
/** Enough that the host copies one chunk while the device copies another. */
const FEWEST_BUFFERS = 3;
/** Enough to hold an 8K frame. */
const MOST_UPLOAD_BUFFERS = 34;
const READABLE = BufferUsage.MAP_READ | BufferUsage.COPY_DST;

/** Where a value's bytes go on the host. */
export interface Download {
  readonly from: DeviceBuffer;
  readonly into: Uint8Array;
  /** For a buffer that may be mostly junk. It can be asked once all downloads without one have ended. */
  readonly neededBytes?: () => number;
}

/** Moves large data between host and device in chunks, through reused staging buffers. */
export class Transfers {
  readonly #device: CheckedDevice;
  readonly #writable: UploadBuffers;
  readonly #downloads = new Semaphore(FEWEST_BUFFERS);
  /** The download buffers that are idle. Each is made at its first use. */
  readonly #readable: GPUBuffer[] = [];

  constructor(device: CheckedDevice) {
    this.#device = device;
    this.#writable = new UploadBuffers(device, LARGEST_CHUNK);
  }

  /** Resolves once the copies are in the queue, ahead of anything submitted later. Calls must come one at a time. */
  async upload(host: Uint8Array, contents: DeviceBuffer, buffer: GPUBuffer): Promise<void> {
    const device = this.#device;
    const activity = `uploading ${contents.label}`;
    const fill = (chunk: Uint8Array, offset: number): void =>
      forEachRun(host, contents, offset, chunk.length, (run, at) => chunk.set(run, at));

    const chunks = chunksOf(contents.byteLength);
    for (const { offset, size } of chunks) {
      const staging = await this.#writable.take(Math.min(MOST_UPLOAD_BUFFERS, Math.max(FEWEST_BUFFERS, chunks.length)));
      try {
        await device.submit(activity, (encoder) => {
          fill(new Uint8Array(staging.getMappedRange(0, size)), offset);
          staging.unmap();
          encoder.copyBufferToBuffer(staging, 0, buffer, offset, size);
        });
      } finally {
        this.#writable.giveBack(staging);
      }
    }
  }

  /** Gives the number of the host's bytes that it filled. */
  async download(buffer: GPUBuffer, { from: contents, into: host, neededBytes }: Download): Promise<number> {
    const byteLength = Math.min(contents.byteLength, neededBytes?.() ?? Infinity);
    const device = this.#device;
    const activity = `reading back ${contents.label}`;
    const move = async (staging: GPUBuffer, { offset, size }: Chunk): Promise<void> => {
      const copied = device.submit(activity, (encoder) => encoder.copyBufferToBuffer(buffer, offset, staging, 0, size));
      try {
        await allFinished([copied, device.wait(activity, staging.mapAsync(MapMode.READ, 0, size))]);
        const chunk = new Uint8Array(staging.getMappedRange(0, size));
        forEachRun(host, contents, offset, size, (run, at) => run.set(chunk.subarray(at, at + run.length)));
      } finally {
        staging.unmap();
      }
    };
    await forEachConcurrently(chunksOf(byteLength), FEWEST_BUFFERS, (chunk) =>
      this.#downloads.run(async () => {
        const staging =
          this.#readable.pop() ?? (await device.createBuffer('a download buffer', LARGEST_CHUNK, READABLE));
        await move(staging, chunk).finally(() => this.#readable.push(staging));
      }),
    );
    return Math.min(byteLength, host.length);
  }

  async destroy(): Promise<void> {
    await this.#writable.destroy();
    for (const buffer of this.#readable) buffer.destroy();
  }
}

interface Chunk {
  readonly offset: number;
  readonly size: number;
}

function chunksOf(byteLength: number): Chunk[] {
  const step = Math.min(LARGEST_CHUNK, roundUp(Math.max(1, byteLength / CHUNKS), SMALLEST_CHUNK));
  return Array.from({ length: Math.ceil(byteLength / step) }, (_, i) => ({
    offset: i * step,
    size: Math.min(step, byteLength - i * step),
  }));
}
