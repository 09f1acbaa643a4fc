import type { KilnEngine } from '../api/engine.js';
import type { Producer } from '../api/video/destinations.js';
import { FileConverter } from '../batch/converter.js';
import { inputFilesOf } from '../batch/instructions.js';
import type { Stamp } from '../batch/journal.js';
import { stampOf } from '../batch/plan.js';
import { loadPreset, type Preset } from '../batch/preset.js';
import { streamOutput } from '../batch/streamed-output.js';
import { ignore } from '../core/async/promises.js';
import { KilnError } from '../core/errors.js';
import { LruCache } from '../core/lru-cache.js';
import { isVideoFormat } from '../formats/video/video-formats.js';
import { readFailure, removeLeftovers, writeOrMatchFile } from '../node/files.js';
import { stat } from '../node/fs.js';
import type { Job } from './job.js';
import type { SharedFolder } from './shared-folder.js';

export interface JobRunnerSettings {
  readonly memoryBudget: number;
  readonly maxTotalPixels?: number;
  readonly maxDurationMs?: number;
}

/** A batch's jobs share their tables and overlays, and a few batches may be in the queue together. */
const MOST_PRESETS = 4;

/** Does jobs with one engine, within one folder. */
export class JobRunner {
  readonly #kiln: KilnEngine;
  readonly #folder: SharedFolder;
  readonly #converter: FileConverter;
  readonly #limits: Omit<JobRunnerSettings, 'memoryBudget'>;
  readonly #presets = new LruCache<string, Promise<Preset>>(MOST_PRESETS);

  constructor(
    kiln: KilnEngine,
    folder: SharedFolder,
    { memoryBudget, maxTotalPixels, maxDurationMs }: JobRunnerSettings,
  ) {
    this.#kiln = kiln;
    this.#folder = folder;
    this.#converter = new FileConverter(kiln, memoryBudget);
    this.#limits = { maxTotalPixels, maxDurationMs };
  }

  /** Gives the output's stamp. `isRepeat` says that a worker may have died while it wrote the output. */
  async run(job: Job, isRepeat: boolean, overwrite = true): Promise<Stamp> {
    const output = this.#folder.locate(job.output);
    if ((await stat(output).catch(ignore))?.isFile() === false) throw refusal(job.output, 'is not a regular file');
    if (isRepeat) await removeLeftovers([output]);
    const input = await this.#find(job.input);
    const { preset, paths } = await this.#load(job);
    this.#checkPlugins(job, output);
    // A second run would start from the first one's result.
    if ([input.path, ...paths].includes(output)) throw refusal(job.output, 'is both read and written');

    const { format } = job;
    if (isVideoFormat(format)) {
      const produce: Producer = (sink) =>
        this.#converter.stream(input.path, input.stamp.size, { preset, format }, sink);
      await streamOutput(this.#folder.locate(job.output), produce, { overwrite });
    } else {
      const bytes = await this.#converter.convert(input.path, input.stamp.size, { preset, format });
      // The folders may have changed during the work.
      await writeOrMatchFile(this.#folder.locate(job.output), bytes, { overwrite });
    }
    return (await this.#find(job.output)).stamp;
  }

  #checkPlugins(job: Job, output: string): void {
    for (const [name, { plugin }] of this.#kiln.session.operations) {
      if (!plugin) continue;
      // A job that wrote there would choose the code that the worker loads at its next start.
      if (plugin.files.includes(output)) throw refusal(job.output, 'is a part of a plugin');
      if ((job.revisions?.[name] ?? plugin.revision) === plugin.revision) continue;
      const advice = 'start the worker again, with the same --plugin as "kiln apply" has';
      throw new KilnError(
        'invalid-operation',
        `job: it was made for other code of ${name} than this worker has; ${advice}`,
      );
    }
  }

  async #find(name: string): Promise<{ path: string; stamp: Stamp }> {
    const path = this.#folder.locate(name);
    const entry = await stat(path, { bigint: true }).catch((error) => Promise.reject(readFailure(name, error)));
    if (!entry.isFile()) throw refusal(name, 'is not a regular file');
    return { path, stamp: stampOf(entry) };
  }

  async #load({ recipe: { steps }, inputs, options }: Job): Promise<{ preset: Preset; paths: string[] }> {
    const files = await Promise.all(
      inputFilesOf(this.#kiln.session.operations, { steps, inputs }).map(async ({ name, path }) => ({
        name,
        ...(await this.#find(path)),
      })),
    );
    const key = JSON.stringify([steps, files, options]);
    const loading = this.#presets.getOrCreate(key, () => {
      const list = { steps, inputs: Object.fromEntries(files.map(({ name, path }) => [name, path])) };
      return loadPreset(this.#kiln, 'job', [list], { ...options, ...this.#limits });
    });
    loading.catch(() => this.#presets.delete(key));
    return { preset: await loading, paths: files.map(({ path }) => path) };
  }
}

function refusal(name: string, reason: string): KilnError {
  return new KilnError('invalid-parameter', `job: ${name} ${reason}`);
}
