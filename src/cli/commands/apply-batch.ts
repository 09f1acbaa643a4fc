import { setFlagsFromString } from 'node:v8';
import type { KilnEngine } from '../../api/engine.js';
import { loadFile } from '../../api/files/opening.js';
import { CONCURRENCY_OPTIONS } from '../../batch/converter.js';
import { type BatchItem, planBatch } from '../../batch/plan.js';
import { fingerprintOf, type Preset } from '../../batch/preset.js';
import { type BatchProgress, BatchRun, converterOf, type Executor, localExecutor } from '../../batch/run.js';
import { ignore } from '../../core/async/turns.js';
import { hasCode } from '../../core/errors.js';
import { parseOptions } from '../../core/parameters.js';
import { limitsOf, withStopSignal } from '../common.js';
import { withFileThreads } from '../file-threads.js';
import { flagOf } from '../flags/step-flags.js';
import { reporterFor } from '../reports/batch-report.js';
import { ExitCode, report, UsageError } from '../terminal.js';
import { arrange, type Sample, weigh, withEngineFor } from '../workload.js';
import type { ApplyFlags } from './apply.js';

const MOST_SAMPLES = 4;
const WARM_UP_FILES = 100;
const INSPECTION_FLAGS = ['profile', 'explain', 'trace', 'dump'] as const;
const WORKERS_FLAGS = [
  'concurrency',
  'memoryBudget',
  'maxPixels',
  'maxFileBytes',
  'maxSteps',
  'maxRadius',
  'maxTotalPixels',
] as const;

export async function applyToMany(
  reader: KilnEngine,
  inputs: readonly string[],
  preset: Preset,
  flags: ApplyFlags,
): Promise<void> {
  const recipe = await fingerprintOf(preset, flags.format);
  holdHeap(true);
  const plan = await planBatch(inputs, recipe, flags);
  holdHeap(false);
  const executor =
    flags.queue === undefined
      ? executorHere(reader, preset, flags)
      : await executorOfWorkers(flags.queue, plan.items, preset, recipe, flags);
  const reporter = reporterFor(flags);
  await withStopSignal(async (signal) => {
    let done = 0;
    const onProgress = (progress: BatchProgress): void => {
      reporter.progress(progress);
      if (progress.status === 'done' && ++done % WARM_UP_FILES === 0) holdHeap(true);
    };
    const run = new BatchRun(plan, { dryRun: flags.dryRun, signal, onProgress });
    await run.finish(executor).catch((error: unknown) => {
      if (!hasCode(error, 'aborted')) throw error;
    });
    const { summary } = run;
    reporter.finish(summary, signal.aborted);
    if (signal.aborted) process.exitCode = ExitCode.interrupted;
    else if (summary.failed.length > 0) process.exitCode = ExitCode.failed;
  });
}

/**
 * V8 goes on doubling each thread's young generation, to 32 MiB, and lets garbage fill a multiple of the old one, though
 * a batch keeps next to nothing. The hold is off while threads start, which it would slow, and which would undo it.
 */
function holdHeap(isHeld: boolean): void {
  // A V8 that lacks the flags would complain on stderr.
  if (Number.parseInt(process.versions.v8, 10) > 12) return;
  setFlagsFromString(`--semi-space-growth-factor=${isHeld ? 1 : 2}`);
  setFlagsFromString(`--heap-growing-percent=${isHeld ? 10 : 0}`);
  setFlagsFromString(`--incremental-marking-soft-trigger=${isHeld ? 30 : 0}`);
}

function executorHere(reader: KilnEngine, preset: Preset, flags: ApplyFlags): Executor {
  const { concurrency, memoryBudget } = flags;
  const settings = parseOptions('apply', CONCURRENCY_OPTIONS, { concurrency, memoryBudget });
  return async (items, log, signal) => {
    const load = await weigh(preset, samplesOf(reader, items));
    const { engines: wanted, ...engine } = arrange(flags.backend, load);
    const engines = INSPECTION_FLAGS.some((name) => flags[name] !== undefined) ? 1 : wanted;
    const share = settings.memoryBudget / engines;
    const { instructions, options } = preset;
    const setup = { engine: { ...engine, ...limitsOf(flags) }, instructions, options, memoryBudget: share };
    await withEngineFor(engine, load, flags, (kiln) =>
      withFileThreads(engines - 1, setup, converterOf(kiln, preset, share), (convert) =>
        localExecutor(convert, settings.concurrency)(items, log, signal),
      ),
    );
  };
}

async function* samplesOf({ session }: KilnEngine, items: readonly BatchItem[]): AsyncIterable<Sample> {
  const samples = Math.min(MOST_SAMPLES, items.length);
  const count = items.length / samples;
  for (let i = 0; i < samples; i++) {
    const { input, stamp } = items[Math.floor((i + 0.5) * count)];
    // A pipe, which has no size, can be read only once.
    const file = stamp.size > 0 && (await loadFile(session, 'open', input).catch(ignore));
    if (file) yield { file, count };
  }
}

async function executorOfWorkers(
  url: string,
  items: readonly BatchItem[],
  preset: Preset,
  recipe: string,
  flags: ApplyFlags,
): Promise<Executor> {
  const inspecting = INSPECTION_FLAGS.find((name) => flags[name] !== undefined);
  if (inspecting) throw new UsageError(`${flagOf(inspecting)} cannot be used with --queue, where the workers compute`);
  const unused = [...(flags.backend === 'auto' ? [] : ['backend']), ...WORKERS_FLAGS.filter((name) => flags[name])];
  for (const name of unused) report(`${flagOf(name)} does not reach the workers; give it to "kiln worker"`);
  const { queueExecutor } = await import('../../queue/index.js');
  return queueExecutor({ url, root: flags.root ?? '.', items, preset, recipe, warn: report });
}
