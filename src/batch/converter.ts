import { availableParallelism, totalmem } from 'node:os';
import type { KilnEngine } from '../api/engine.js';
import { notEmpty } from '../api/files/opening.js';
import { allFinished } from '../core/async/turns.js';
import { sizeClass } from '../core/memory.js';
import { integer } from '../core/parameters.js';
import { readFileInto } from '../node/files.js';
import { Budget, type Excess } from './budget.js';
import { type Conversion, convert } from './convert.js';

export interface ConcurrencyOptions {
  /** The most files under way at once; by default two more than there are cores. */
  concurrency?: number;
  /** About the most bytes of host memory for the files under way; by default a quarter of the machine's, up to 4 GiB. */
  memoryBudget?: number;
}

const MACHINE_BYTES = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);

export const CONCURRENCY_OPTIONS = {
  concurrency: integer(1, 1024, 'Files at once.').default(Math.min(1024, availableParallelism() + 2)),
  memoryBudget: integer(2 ** 20, Number.MAX_SAFE_INTEGER, 'Bytes of host memory.').default(
    Math.min(2 ** 32, Math.ceil(MACHINE_BYTES / 4)),
  ),
};

/** The part of the budget for files that are still encoded. */
const FILES_SHARE = 1 / 4;
const LARGEST_SPARE = 2 ** 24;

/** Converts files side by side, so that one's decoding overlaps another's computing and a third's encoding. */
export class FileConverter {
  readonly #kiln: KilnEngine;
  // With one budget, files that have been read could fill it, and all wait for ever to be decoded.
  readonly #files: Budget;
  readonly #pixels: Budget;
  /** Files are read into these. Fresh memory for each would bring on a full collection every few files. */
  readonly #spares: Uint8Array[] = [];

  constructor(kiln: KilnEngine, memoryBudget: number, excess?: Excess) {
    this.#kiln = kiln;
    this.#files = new Budget(memoryBudget * FILES_SHARE, excess);
    this.#pixels = new Budget(memoryBudget * (1 - FILES_SHARE), excess);
  }

  convert(path: string, fileBytes: number, conversion: Conversion): Promise<Uint8Array> {
    return this.#files.spend(fileBytes, async () => {
      const { session } = this.#kiln;
      const spare = this.#spares.pop();
      const fits = spare && spare.length >= fileBytes;
      const room = fits || fileBytes > LARGEST_SPARE ? spare : Buffer.allocUnsafeSlow(sizeClass(fileBytes));
      try {
        const file = notEmpty({ bytes: await readFileInto(room, path, session.settings.maxFileBytes), name: path });
        return await convert(this.#kiln, file, {
          ...conversion,
          withMemory: (bytes, work) => this.#pixels.spend(bytes, work),
        });
      } finally {
        if (room) this.#spares.push(room);
      }
    });
  }
}

/** Calls `use` on each item in order, `lanes` at a time. A failure stops it, once the calls under way have settled. */
export async function inLanes<T>(items: readonly T[], lanes: number, use: (item: T) => Promise<void>): Promise<void> {
  let next = 0;
  const lane = async (): Promise<void> => {
    try {
      while (next < items.length) await use(items[next++]);
    } finally {
      next = items.length;
    }
  };
  await allFinished(Array.from({ length: Math.min(lanes, items.length) }, lane));
}
