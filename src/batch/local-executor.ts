// Does a batch in this process: it weighs the work, starts the engines and threads that suit it, and writes the files.
import { crc32 } from 'node:zlib';
import type { KilnEngine } from '../api/engine.js';
import { throwIfAborted } from '../core/async/abort.js';
import { forEachConcurrently } from '../core/async/semaphore.js';
import { hasCode, KilnError } from '../core/errors.js';
import { LruCache } from '../core/lru-cache.js';
import { isVideoFormat } from '../formats/video/video-formats.js';
import { writeOrMatchFile } from '../node/files.js';
import { type Arrangement, arrange, type Machine, type Workload } from '../runtime/estimate.js';
import { limitsOf } from '../runtime/options.js';
import { type ConcurrencyOptions, type Convert, converterOf, FileConverter } from './converter.js';
import type { BatchItem } from './plan.js';
import type { Preset } from './preset.js';
import type { BatchLog, Executor } from './run.js';
import { streamOutput } from './streamed-output.js';
import { withFileThreads } from './threads/file-threads.js';
import { samplesOf, weigh } from './workload.js';

/** Where the calling thread's engine comes from. */
export interface EngineSource extends Machine {
  /** Someone listens to that engine, so it must get every file. */
  readonly isWatched: boolean;
  withEngine(
    choice: Omit<Arrangement, 'engines'>,
    load: Workload,
    use: (kiln: KilnEngine) => Promise<void>,
  ): Promise<void>;
}

const MOST_REMEMBERED = 64;

/** `owner` reads the samples. Other engines get its limits, and disposing of it stops the batch. */
export function localExecutor(
  owner: KilnEngine,
  preset: Preset,
  { concurrency, memoryBudget }: Required<ConcurrencyOptions>,
  source: EngineSource,
): Executor {
  return async (items, log, signal) => {
    const load = await weigh(preset, samplesOf(owner, items));
    const { engines: wanted, ...choice } = arrange(load, source);
    const engines = source.isWatched ? 1 : wanted;
    const share = memoryBudget / engines;
    const { settings } = owner.session;
    const { instructions, options } = preset;
    const plugins = [...preset.plugins.values()].filter((plugin) => plugin !== undefined);
    const setup = { engine: { ...choice, ...limitsOf(settings) }, plugins, instructions, options, memoryBudget: share };
    // An option that a format ignores would be named for every file.
    const said = new LruCache<string, boolean>(MOST_REMEMBERED);
    const warn = (warning: string): void => {
      if (!said.get(warning)) settings.onWarning(warning);
      said.set(warning, true);
    };

    /** Gives the size of the output. */
    async function write(item: BatchItem, convert: Convert, converter: FileConverter): Promise<number> {
      const { input, output, stamp, format } = item;
      const announce = (crc32: number): Promise<void> => log.begin(item, { crc32, job: item.earlierJob });
      const writing = { overwrite: item.replaces };
      if (isVideoFormat(format)) {
        // With the checksum of no bytes, so that a later run looks for what a killed one left.
        await announce(0);
        const conversion = { preset, format, signal, warn };
        return streamOutput(output, (sink) => converter.stream(input, stamp.size, conversion, sink), writing, announce);
      }
      const bytes = await convert({ ...item, format }, signal);
      await announce(crc32(bytes));
      await writeOrMatchFile(output, bytes, writing);
      return bytes.length;
    }
    const writeAll = (convert: Convert, converter: FileConverter): Promise<void> =>
      writeEach(items, concurrency, log, signal, (item) => {
        owner.session.assertOpen('runBatch');
        return write(item, convert, converter);
      });
    await source.withEngine(choice, load, (kiln) => {
      const converter = new FileConverter(kiln, share);
      const own = converterOf(converter, preset, warn);
      return withFileThreads(engines - 1, setup, own, warn, (convert) => writeAll(convert, converter));
    });
  };
}

/** Logs what becomes of each item. `write` gives the size of its output. */
export function writeEach(
  items: readonly BatchItem[],
  concurrency: number,
  log: BatchLog,
  signal: AbortSignal | undefined,
  write: (item: BatchItem) => Promise<number>,
): Promise<void> {
  return forEachConcurrently(items, concurrency, async (item) => {
    let size: number;
    try {
      throwIfAborted(signal);
      size = await write(item);
    } catch (error) {
      if (!isAboutOneFile(error)) throw error;
      return log.fail(item, error);
    }
    await log.succeed(item, size);
  });
}

/** Any other error would come again for every file. */
function isAboutOneFile(error: unknown): error is KilnError {
  return error instanceof KilnError && !hasCode(error, 'aborted', 'disposed', 'shader-error');
}
