import { availableParallelism, totalmem } from 'node:os';
import type { KilnEngine } from '../api/engine.js';
import { notEmpty } from '../api/files/opening.js';
import { bytesOfSource } from '../api/video/sources.js';
import { Semaphore } from '../core/async/semaphore.js';
import { KilnError } from '../core/errors.js';
import { sizeClass } from '../core/memory.js';
import { integer } from '../core/parameters.js';
import type { ByteSink } from '../formats/video/byte-file.js';
import type { VideoFormat } from '../formats/video/video-formats.js';
import { readFileInto } from '../node/files.js';
import { HostPool } from '../plan/host-pool.js';
import type { Warn } from '../runtime/codecs.js';
import type { Conversion } from './convert.js';
import type { BatchItem } from './plan.js';
import type { Preset } from './preset.js';
import { isVideoFile } from './search.js';
import { type ConversionInput, convertToPicture, convertToVideo, sorted, type VideoConversion } from './videos.js';

export interface ConcurrencyOptions {
  /** The most files under way at once; by default two more than there are cores. */
  concurrency?: number;
  /** About the most bytes of host memory for the files under way; by default a quarter of the machine's, up to 4 GiB. */
  memoryBudget?: number;
}

const MACHINE_BYTES = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);

export const CONCURRENCY_OPTIONS = {
  concurrency: integer(1, 1024).default(Math.min(1024, availableParallelism() + 2)),
  memoryBudget: integer(2 ** 20, Number.MAX_SAFE_INTEGER).default(Math.min(2 ** 32, Math.ceil(MACHINE_BYTES / 4))),
};

/** The part of the budget for files that are still encoded. */
const FILES_SHARE = 1 / 4;
/** Results take up to this much of the budget. All of it is used again, since workers are slow to let go of shared memory. */
const RESULTS_SHARE = 1 / 4;
const LARGEST_SPARE = 2 ** 24;

/** What becomes of a file that needs more than the whole budget. */
export type Excess = 'runs-alone' | 'refused';

/** Converts files side by side, so that one's decoding overlaps another's computing and a third's encoding. */
export class FileConverter {
  readonly #kiln: KilnEngine;
  readonly #excess: Excess;
  // With one budget, files that have been read could fill it, and all wait for ever to be decoded.
  readonly #fileBytes: Semaphore;
  readonly #pixelBytes: Semaphore;
  // Files and results lie in memory that is used again. Fresh memory for each would bring on a collection every few files.
  readonly #fileBuffers: Uint8Array[] = [];
  readonly #results: HostPool;

  constructor(kiln: KilnEngine, memoryBudget: number, excess: Excess = 'runs-alone') {
    this.#kiln = kiln;
    this.#excess = excess;
    this.#fileBytes = new Semaphore(memoryBudget * FILES_SHARE);
    this.#pixelBytes = new Semaphore(memoryBudget * (1 - FILES_SHARE));
    this.#results = new HostPool(memoryBudget * RESULTS_SHARE);
  }

  convert(path: string, fileBytes: number, conversion: Conversion): Promise<Uint8Array> {
    return this.#withInput(path, fileBytes, (input) => convertToPicture(this.#kiln, input, this.#within(conversion)));
  }

  /** A video is written as it is made. */
  stream(path: string, fileBytes: number, conversion: VideoConversion<VideoFormat>, sink: ByteSink): Promise<void> {
    return this.#withInput(path, fileBytes, (input) =>
      convertToVideo(this.#kiln, input, this.#within(conversion), sink),
    );
  }

  #within<Format>(conversion: VideoConversion<Format>): VideoConversion<Format> {
    return {
      ...conversion,
      pool: this.#results,
      withMemory: (bytes, work) => this.#spend(this.#pixelBytes, bytes, work),
    };
  }

  async #withInput<T>(path: string, fileBytes: number, use: (input: ConversionInput) => Promise<T>): Promise<T> {
    const { session } = this.#kiln;
    if (await isVideoFile(path, fileBytes)) {
      // The codecs have threads of their own, and are loaded on only one of ours.
      if (this.#excess === 'refused') throw overBudget();
      return use(await bytesOfSource(session, path));
    }
    return this.#spend(this.#fileBytes, fileBytes, async () => {
      const spare = this.#fileBuffers.pop();
      const fits = spare && spare.length >= fileBytes;
      const room = fits || fileBytes > LARGEST_SPARE ? spare : Buffer.allocUnsafeSlow(sizeClass(fileBytes));
      try {
        return await use(
          sorted(notEmpty({ bytes: await readFileInto(room, path, session.settings.maxFileBytes), name: path })),
        );
      } finally {
        if (room) this.#fileBuffers.push(room);
      }
    });
  }

  async #spend<T>(budget: Semaphore, bytes: number, work: () => Promise<T>): Promise<T> {
    if (bytes > budget.capacity && this.#excess === 'refused') throw overBudget();
    return budget.run(work, { weight: bytes });
  }
}

function overBudget(): KilnError {
  return new KilnError('out-of-memory', 'over the budget');
}

/** An item whose output is no video. */
export type PictureItem = BatchItem & Pick<Conversion, 'format'>;

/** Gives the bytes of an item's output. */
export type Convert = (item: PictureItem, signal?: AbortSignal) => Promise<Uint8Array>;

export function converterOf(converter: FileConverter, preset: Preset, warn: Warn): Convert {
  return ({ input, stamp, format }, signal) => converter.convert(input, stamp.size, { preset, format, signal, warn });
}
