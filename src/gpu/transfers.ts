import { Lender } from '../core/lender.js';
import { roundUp } from '../core/memory.js';
import { allFinished } from '../core/turns.js';
import { type DeviceBuffer, DeviceImage } from '../graph/gpu-pass.js';
import type { CheckedDevice } from './checked-device.js';
import { BufferUsage, MapMode } from './flags.js';
import { UploadBuffers } from './upload-buffers.js';

// Each piece costs a submission, and a large one outgrows the host's cache. Two H100 hosts did best at 2 and at 8 MiB.
const LARGEST_PIECE = 2 ** 22;
const SMALLEST_PIECE = 2 ** 20;
/** Nothing overlaps the first and the last piece, so smaller data is still cut into about this many. */
const PIECES = 6;
/** Enough that the host copies one piece while the device copies another. */
const FEWEST_BUFFERS = 3;
/** Enough to hold an 8K frame. */
const MOST_UPLOAD_BUFFERS = 34;
/** Below this, a queue write is quicker than a staging buffer. */
const SMALL_UPLOAD_BYTES = 2 ** 16;

/** Moves data between host and device in pieces, through reused staging buffers. */
export class Transfers {
  readonly #device: CheckedDevice;
  readonly #writable: UploadBuffers;
  /** Each is made at its first use. */
  readonly #readable = new Lender(Array.from({ length: FEWEST_BUFFERS }, (): { buffer?: GPUBuffer } => ({})));

  constructor(device: CheckedDevice) {
    this.#device = device;
    this.#writable = new UploadBuffers(device, LARGEST_PIECE);
  }

  /** Resolves once the copies are in the queue, ahead of anything submitted later. Calls must come one at a time. */
  async upload(host: Uint8Array, layout: DeviceBuffer, buffer: GPUBuffer): Promise<void> {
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
    const pieces = piecesOf(layout);
    for (const { offset, size } of pieces) {
      const staging = await this.#writable.take(Math.min(MOST_UPLOAD_BUFFERS, Math.max(FEWEST_BUFFERS, pieces.length)));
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

  async download(buffer: GPUBuffer, layout: DeviceBuffer, host: Uint8Array): Promise<void> {
    const device = this.#device;
    const activity = `reading back ${layout.label}`;
    const pieces = piecesOf(layout).reverse();
    const move = async (staging: GPUBuffer, { offset, size }: Piece): Promise<void> => {
      const copied = device.submit(activity, (encoder) => encoder.copyBufferToBuffer(buffer, offset, staging, 0, size));
      try {
        await allFinished([copied, device.wait(activity, staging.mapAsync(MapMode.READ, 0, size))]);
        const piece = new Uint8Array(staging.getMappedRange(0, size));
        forEachRun(host, layout, offset, size, (run, at) => run.set(piece.subarray(at, at + run.length)));
      } finally {
        staging.unmap();
      }
    };
    const work = async (): Promise<void> => {
      const slot = await this.#readable.borrow();
      try {
        slot.buffer ??= await device.createBuffer(
          'a download buffer',
          LARGEST_PIECE,
          BufferUsage.MAP_READ | BufferUsage.COPY_DST,
        );
        for (let piece = pieces.pop(); piece; piece = pieces.pop()) await move(slot.buffer, piece);
      } finally {
        pieces.length = 0;
        this.#readable.giveBack(slot);
      }
    };
    await allFinished(Array.from({ length: Math.min(FEWEST_BUFFERS, pieces.length) }, work));
  }

  async destroy(): Promise<void> {
    await this.#writable.destroy();
    for (const { buffer } of this.#readable.items) buffer?.destroy();
  }
}

interface Piece {
  readonly offset: number;
  readonly size: number;
}

function piecesOf({ byteLength }: DeviceBuffer): Piece[] {
  const step = Math.min(LARGEST_PIECE, roundUp(Math.max(1, byteLength / PIECES), SMALLEST_PIECE));
  return Array.from({ length: Math.ceil(byteLength / step) }, (_, i) => ({
    offset: i * step,
    size: Math.min(step, byteLength - i * step),
  }));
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
