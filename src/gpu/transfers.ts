import { Lender } from '../core/lender.js';
import { roundUp } from '../core/memory.js';
import { allFinished } from '../core/turns.js';
import { type DeviceBuffer, DeviceImage } from '../graph/gpu-pass.js';
import type { CheckedDevice } from './checked-device.js';
import { BufferUsage, MapMode } from './flags.js';

// On an H100, an 8K frame moves as fast as a host copy in pieces of 8 MiB, and takes 1.4 times as long in pieces of 1.
const LARGEST_PIECE = 2 ** 23;
const SMALLEST_PIECE = 2 ** 20;
/** Nothing overlaps the first and the last piece, so smaller data is still cut into about this many. */
const PIECES = 6;
const STAGING_BUFFERS = 3;
/** Below this, a queue write is quicker than waiting for a mapping. */
const SMALL_UPLOAD_BYTES = 2 ** 16;

/** Moves data between host and device in pieces, so that the host copies one while the device copies another. */
export class Transfers {
  readonly #device: CheckedDevice;
  readonly #writable: Staging;
  readonly #readable: Staging;

  constructor(device: CheckedDevice) {
    this.#device = device;
    this.#writable = new Staging(device, 'an upload buffer', BufferUsage.MAP_WRITE | BufferUsage.COPY_SRC);
    this.#readable = new Staging(device, 'a download buffer', BufferUsage.MAP_READ | BufferUsage.COPY_DST);
  }

  /** Resolves once the copies are in the queue, ahead of anything submitted later. */
  upload(host: Uint8Array, layout: DeviceBuffer, buffer: GPUBuffer): Promise<void> {
    const device = this.#device;
    const activity = `uploading ${layout.label}`;
    const fill = (piece: Uint8Array, offset: number): void =>
      forEachRun(host, layout, offset, piece.length, (run, at) => piece.set(run, at));

    if (layout.byteLength <= SMALL_UPLOAD_BYTES) {
      // Always a copy: writing straight from shared memory crashes Dawn.
      const piece = new Uint8Array(layout.byteLength);
      fill(piece, 0);
      return device.check(activity, () => device.raw.queue.writeBuffer(buffer, 0, piece));
    }
    return this.#writable.inPieces(layout.byteLength, async (staging, offset, size) => {
      await device.wait(activity, staging.mapAsync(MapMode.WRITE, 0, size));
      try {
        fill(new Uint8Array(staging.getMappedRange(0, size)), offset);
      } finally {
        staging.unmap();
      }
      await device.submit(activity, (encoder) => encoder.copyBufferToBuffer(staging, 0, buffer, offset, size));
    });
  }

  download(buffer: GPUBuffer, layout: DeviceBuffer, host: Uint8Array): Promise<void> {
    const device = this.#device;
    const activity = `reading back ${layout.label}`;
    return this.#readable.inPieces(layout.byteLength, async (staging, offset, size) => {
      const copied = device.submit(activity, (encoder) => encoder.copyBufferToBuffer(buffer, offset, staging, 0, size));
      try {
        await allFinished([copied, device.wait(activity, staging.mapAsync(MapMode.READ, 0, size))]);
        const piece = new Uint8Array(staging.getMappedRange(0, size));
        forEachRun(host, layout, offset, size, (run, at) => run.set(piece.subarray(at, at + run.length)));
      } finally {
        staging.unmap();
      }
    });
  }

  async destroy(): Promise<void> {
    await this.#writable.destroy();
    await this.#readable.destroy();
  }
}

/** Visits the host's runs of bytes that lie in one piece of a device buffer, skipping the padding after each row. */
function forEachRun(
  host: Uint8Array,
  layout: DeviceBuffer,
  offset: number,
  size: number,
  visit: (run: Uint8Array, offsetInPiece: number) => void,
): void {
  const rows = layout instanceof DeviceImage && layout.byteLength !== host.length ? layout.region.height : 1;
  const devicePitch = layout.byteLength / rows;
  const hostPitch = host.length / rows;
  for (let row = Math.floor(offset / devicePitch); row * devicePitch < offset + size; row++) {
    const rowStart = row * devicePitch;
    const from = Math.max(0, offset - rowStart);
    const to = Math.min(hostPitch, offset + size - rowStart);
    if (to > from) visit(host.subarray(row * hostPitch + from, row * hostPitch + to), rowStart + from - offset);
  }
}

/** The mappable buffers of one direction, made at their first use and shared by all transfers. */
class Staging {
  readonly #create: () => Promise<GPUBuffer>;
  #lender: Promise<Lender<GPUBuffer>> | undefined;

  constructor(device: CheckedDevice, label: string, usage: number) {
    this.#create = () => device.createBuffer(label, LARGEST_PIECE, usage);
  }

  async inPieces(
    byteLength: number,
    move: (staging: GPUBuffer, offset: number, size: number) => Promise<void>,
  ): Promise<void> {
    const lender = await this.#buffers();
    const pieceBytes = Math.min(LARGEST_PIECE, roundUp(Math.max(1, byteLength / PIECES), SMALLEST_PIECE));
    let next = 0;
    const work = async (): Promise<void> => {
      const staging = await lender.borrow();
      try {
        while (next < byteLength) {
          const offset = next;
          next += pieceBytes;
          await move(staging, offset, Math.min(pieceBytes, byteLength - offset));
        }
      } finally {
        next = byteLength;
        lender.giveBack(staging);
      }
    };
    await allFinished(Array.from({ length: Math.min(STAGING_BUFFERS, Math.ceil(byteLength / pieceBytes)) }, work));
  }

  async destroy(): Promise<void> {
    for (const buffer of (await this.#lender)?.items ?? []) buffer.destroy();
  }

  #buffers(): Promise<Lender<GPUBuffer>> {
    this.#lender ??= Promise.all(Array.from({ length: STAGING_BUFFERS }, this.#create)).then(
      (buffers) => new Lender(buffers),
      (error: unknown) => {
        this.#lender = undefined;
        throw error;
      },
    );
    return this.#lender;
  }
}
