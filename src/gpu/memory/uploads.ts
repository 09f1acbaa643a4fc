import type { DeviceBuffer, DeviceImage } from '../../graph/gpu-pass.js';
import type { CheckedDevice } from '../device/checked-device.js';
import { cutIntoChunks, FEWEST_BUFFERS } from './chunks.js';
import { forEachRun } from './runs.js';
import { type Staging, UploadBuffers } from './upload-buffers.js';

/** A browser sends all of a mapped buffer to the device's process, however little of it was written. */
const LARGEST_CHUNK = 2 ** 22;
/** Enough to hold an 8K frame. */
const MOST_BUFFERS = 34;

/** The start of a source, which lies in staging buffers before its upload. */
interface Staged {
  readonly host: WeakRef<Uint8Array>;
  /** One for each of its first chunks. */
  readonly buffers: Staging[];
  /** How many of the device's bytes they hold. */
  filled: number;
}

/** Sends large values to the device in chunks, through reused staging buffers. */
export class Uploads {
  readonly #device: CheckedDevice;
  readonly #buffers: UploadBuffers;
  #staged: Staged | undefined;
  #isUploading = false;

  constructor(device: CheckedDevice) {
    this.#device = device;
    this.#buffers = new UploadBuffers(device, LARGEST_CHUNK);
  }

  /**
   * Gives a function that stages an image's rows up to `bottom`, in buffers that are idle. Only the next upload can use
   * them, so only the first image since the last upload gets one.
   */
  stageAhead(host: Uint8Array, contents: DeviceImage): ((bottom: number) => void) | undefined {
    const chunks = cutIntoChunks(contents.byteLength, LARGEST_CHUNK);
    if (this.#staged || this.#isUploading || chunks.length > MOST_BUFFERS) return undefined;
    const staged = { host: new WeakRef(host), buffers: this.#buffers.takeIdle(chunks.length), filled: 0 };
    this.#staged = staged;
    return (bottom) => {
      for (const [i, staging] of staged.buffers.entries()) {
        const end = Math.min(bottom * contents.rowBytes, chunks[i].offset + chunks[i].size);
        if (end <= staged.filled) continue;
        fill(staging.bytes.subarray(staged.filled - chunks[i].offset), host, contents, staged.filled, end);
        staged.filled = end;
      }
    };
  }

  /** Resolves once the copies are in the queue, ahead of anything submitted later. Calls must come one at a time. */
  async upload(host: Uint8Array, contents: DeviceBuffer, buffer: GPUBuffer): Promise<void> {
    const staged = this.#takeStaged(host);
    const chunks = cutIntoChunks(contents.byteLength, LARGEST_CHUNK);
    const most = Math.min(MOST_BUFFERS, Math.max(FEWEST_BUFFERS, chunks.length));
    const buffers = staged?.buffers ?? [];
    this.#isUploading = true;
    try {
      // Staged chunks have no copying left to overlap, and go together. That also leaves enough buffers for next time.
      for (const group of staged ? [chunks] : chunks.map((chunk) => [chunk])) {
        while (buffers.length < group.length) buffers.push(await this.#buffers.take(most));
        await this.#device.submit(`uploading ${contents.label}`, (encoder) => {
          for (const [i, { offset, size }] of group.entries()) {
            const start = Math.max(offset, staged?.filled ?? 0);
            fill(buffers[i].bytes.subarray(start - offset), host, contents, start, offset + size);
            buffers[i].buffer.unmap();
            encoder.copyBufferToBuffer(buffers[i].buffer, 0, buffer, offset, size);
          }
        });
        this.#buffers.giveBack(buffers.splice(0));
      }
    } finally {
      this.#buffers.giveBack(buffers);
      this.#isUploading = false;
    }
  }

  /** Gives back the staging memory. What was staged is copied again at its upload. */
  trim(): void {
    this.#takeStaged(undefined);
    this.#buffers.trim();
  }

  destroy(): Promise<void> {
    return this.#buffers.destroy();
  }

  /** What was staged of any other source is dropped. */
  #takeStaged(host: Uint8Array | undefined): Staged | undefined {
    const staged = this.#staged;
    this.#staged = undefined;
    if (host && staged?.host.deref() === host) return staged;
    this.#buffers.giveBack(staged?.buffers ?? []);
    return undefined;
  }
}

/** Writes the device's bytes from `start` up to `end` at the start of `to`. */
function fill(to: Uint8Array, host: Uint8Array, contents: DeviceBuffer, start: number, end: number): void {
  forEachRun(host, contents, start, end - start, (run, at) => to.set(run, at));
}
