import { allFinished } from '../../core/async/promises.js';
import { forEachConcurrently, Semaphore } from '../../core/async/semaphore.js';
import type { DeviceBuffer } from '../../graph/gpu-pass.js';
import type { CheckedDevice } from '../device/checked-device.js';
import { BufferUsage, MapMode } from '../device/flags.js';
import { type Chunk, cutIntoChunks, FEWEST_BUFFERS } from './chunks.js';
import { forEachRun } from './runs.js';

/** Each chunk costs a submission and a mapping. Larger ones suit an H100, but would leave a slow bus less to overlap. */
const LARGEST_CHUNK = 2 ** 23;
const READABLE = BufferUsage.MAP_READ | BufferUsage.COPY_DST;

/** Where a value's bytes go on the host. */
export interface Download {
  readonly from: DeviceBuffer;
  readonly into: Uint8Array;
  /** For a buffer that may be mostly junk. It can be asked once all downloads without one have ended. */
  readonly neededBytes?: () => number;
}

/** Reads large values back in chunks, through reused staging buffers. */
export class Downloads {
  readonly #device: CheckedDevice;
  readonly #underWay = new Semaphore(FEWEST_BUFFERS);
  /** Each is made at its first use. */
  readonly #idle: GPUBuffer[] = [];

  constructor(device: CheckedDevice) {
    this.#device = device;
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
    await forEachConcurrently(cutIntoChunks(byteLength, LARGEST_CHUNK), FEWEST_BUFFERS, (chunk) =>
      this.#underWay.run(async () => {
        const staging = this.#idle.pop() ?? (await device.createBuffer('a download buffer', LARGEST_CHUNK, READABLE));
        await move(staging, chunk).finally(() => this.#idle.push(staging));
      }),
    );
    return Math.min(byteLength, host.length);
  }

  /** Destroys the buffers that are not in use. */
  trim(): void {
    for (const buffer of this.#idle.splice(0)) buffer.destroy();
  }
}
