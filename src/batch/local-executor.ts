// Does a batch in this process: it weighs the work, starts the engines and threads that suit it, and writes the files.
import { crc32 } from 'node:zlib';
import type { KilnEngine } from '../api/engine.js';
import { throwIfAborted } from '../core/async/abort.js';
import { forEachConcurrently } from '../core/async/semaphore.js';
import { hasCode, KilnError } from '../core/errors.js';
import { LruCache } from '../core/lru-cache.js';
import { writeOrMatchFile } from '../node/files.js';
import { type Arrangement, arrange, type Machine, type Workload } from '../runtime/estimate.js';
import { limitsOf } from '../runtime/options.js';
import { type ConcurrencyOptions, type Convert, converterOf } from './converter.js';
import type { Preset } from './preset.js';
import type { Executor } from './run.js';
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
    const convertAll = (convert: Convert): Promise<void> =>
      forEachConcurrently(items, concurrency, async (item) => {
        let bytes: Uint8Array;
        try {
          throwIfAborted(signal);
          owner.session.assertOpen('runBatch');
          bytes = await convert(item, signal);
          await log.begin(item, { crc32: crc32(bytes), job: item.earlierJob });
          await writeOrMatchFile(item.output, bytes, { overwrite: item.replaces });
        } catch (error) {
          if (!isAboutOneFile(error)) throw error;
          return log.fail(item, error);
        }
        await log.succeed(item, bytes.length);
      });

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
    await source.withEngine(choice, load, (kiln) =>
      withFileThreads(engines - 1, setup, converterOf(kiln, preset, share, warn), warn, convertAll),
    );
  };
}

/** Any other error would come again for every file. */
function isAboutOneFile(error: unknown): error is KilnError {
  return error instanceof KilnError && !hasCode(error, 'aborted', 'disposed', 'shader-error');
}
