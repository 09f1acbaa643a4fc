// The entry point kiln-gpu/batch, which is for Node only.

import { KilnEngine } from '../api/engine.js';
import { KilnImage } from '../api/image/image.js';
import { startEngine } from '../api/start-engine.js';
import { signalParameter } from '../core/async/abort.js';
import { asKilnError, KilnError } from '../core/errors.js';
import { boolean, invalidParameter, parseOptions, satisfying } from '../core/parameters.js';
import { type Recipe, stepsOf } from '../operations/recipe.js';
import type { Step } from '../operations/registry.js';
import { limitsOf } from '../runtime/options.js';
import { CONCURRENCY_OPTIONS, type ConcurrencyOptions } from './converter.js';
import { INPUT_PATHS, type Instruction, type Transform } from './instructions.js';
import { type EngineSource, localExecutor } from './local-executor.js';
import { OUTPUT_FORMAT } from './output-formats.js';
import { isPath } from './paths.js';
import { type PlanOptions, planBatch } from './plan.js';
import { FILE_OPTIONS, type FileOptions, factsOf, loadPreset, runsCallersCode } from './preset.js';
import { BatchRun, type BatchSummary, type RunOptions } from './run.js';

export { loadPlugins } from './plugins/load.js';
export type { BatchProgress, BatchSummary, FailedFile } from './run.js';

type Chain = (image: KilnImage) => KilnImage;

export interface BatchOptions extends PlanOptions, FileOptions, ConcurrencyOptions, RunOptions {
  /** What to do to each picture or frame: steps, a recipe, or a function, which may be called more than once a file. */
  steps?: readonly Step[] | Recipe | Chain;
  /** The path of each image or table that the steps name. */
  inputs?: Readonly<Record<string, string>>;
  /** Stands in the journal for a function, or for operations that are no plugin's, so `resume` needs it. Change it with them. */
  revision?: string;
}

const BATCH_OPTIONS = {
  output: satisfying<string>('text', 'a pattern or a folder', isPath),
  steps: satisfying<unknown>('steps', 'steps, a recipe or a function', () => true).default([]),
  inputs: INPUT_PATHS,
  revision: satisfying<string>('text', 'text', (it) => typeof it === 'string').optional(),
  format: OUTPUT_FORMAT.optional(),
  overwrite: boolean().default(false),
  resume: boolean().default(false),
  dryRun: boolean().default(false),
  onProgress: satisfying<RunOptions['onProgress']>(
    'listener',
    'a function',
    (it) => typeof it === 'function',
  ).optional(),
  signal: signalParameter,
  ...FILE_OPTIONS,
  ...CONCURRENCY_OPTIONS,
};

/**
 * Converts files, folders and globs. A bad file stops nothing, and is in the summary's `failed`. It rejects for what
 * is wrong with the batch as a whole, such as a bad step, or two inputs with one output.
 */
export async function runBatch(
  kiln: KilnEngine,
  files: string | readonly string[],
  options: BatchOptions,
): Promise<BatchSummary> {
  if (!(kiln instanceof KilnEngine)) throw invalidParameter('runBatch', 'the engine', "createEngine's result", kiln);
  kiln.session.assertOpen('runBatch');
  const places = [files].flat();
  if (!places.every(isPath)) throw invalidParameter('runBatch', 'the files', 'paths or globs', files);
  const settings = parseOptions('runBatch', BATCH_OPTIONS, options);
  const { steps, inputs, revision, resume, format } = settings;
  const instruction: Instruction =
    typeof steps === 'function'
      ? { name: 'function', identity: revision, transform: transformOfChain(kiln, steps as Chain) }
      : { steps: stepsOf(steps) as Step[], inputs };
  const preset = await loadPreset(kiln, 'runBatch', [instruction], options);
  const code = typeof steps === 'function' ? 'the function' : runsCallersCode(preset) && 'an operation of your own';
  if (code && resume && revision === undefined) {
    throw new KilnError('invalid-parameter', `runBatch: resume needs a revision, to tell when ${code} has changed`);
  }
  const run = new BatchRun(await planBatch(places, await factsOf(preset, format, revision), settings), settings);
  await run.finish(localExecutor(kiln, preset, settings, enginesBeside(kiln)));
  return run.summary;
}

/** Steps that are data may run on CPU engines of the batch's own, unless the caller has tied the work to this one. */
function enginesBeside(kiln: KilnEngine): EngineSource {
  const { platform, settings } = kiln.session;
  const { profile, onPlan, onPassOutput, onWarning, device, threads: cores = platform.cores } = settings;
  const isWatched = Boolean(profile || onPlan || onPassOutput);
  return {
    backend: kiln.backend === 'gpu' && settings.backend === 'auto' && !device ? 'auto' : kiln.backend,
    cores,
    hasStartedGpu: true,
    isWatched,
    async withEngine({ backend, threads }, load, use) {
      if (isWatched || !load.isData || backend !== 'cpu') return use(kiln);
      const own = await startEngine(platform, { backend, threads, onWarning, ...limitsOf(settings) });
      own.session.backend.expect?.(load.work);
      await use(own).finally(() => own.dispose());
    },
  };
}

function transformOfChain({ session }: KilnEngine, chain: Chain): Transform {
  return (node) => {
    try {
      const result = chain(new KilnImage(session, node));
      if (result instanceof KilnImage) return result.node;
      throw invalidParameter('runBatch', "the function's result", 'an image', result);
    } catch (error) {
      throw asKilnError(error, 'invalid-parameter', 'runBatch: the function failed');
    }
  };
}
