import { setFlagsFromString } from 'node:v8';
import type { KilnEngine } from '../api/engine.js';
import { loadFile } from '../api/opening.js';
import { PIPELINE_OPTIONS } from '../batch/pipeline.js';
import { planBatch, type Task } from '../batch/plan.js';
import { type BatchProgress, BatchRun, type Crew, converterOf, localCrew } from '../batch/run.js';
import { fingerprintOf, type Treatment } from '../batch/treatment.js';
import { hasCode } from '../core/errors.js';
import { parseOptions } from '../core/parameters.js';
import { ignore } from '../core/turns.js';
import { reporterFor } from './batch-report.js';
import type { ApplyFlags } from './commands/apply.js';
import { limitsOf, withStopSignal } from './common.js';
import { withFileThreads } from './file-threads.js';
import { flagOf } from './step-flags.js';
import { ExitCode, report, UsageError } from './terminal.js';
import { arrange, type Sample, weigh, withEngineFor } from './workload.js';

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
  treatment: Treatment,
  flags: ApplyFlags,
): Promise<void> {
  const recipe = await fingerprintOf(treatment, flags.format);
  holdHeap(true);
  const plan = await planBatch(inputs, recipe, flags);
  holdHeap(false);
  const crew =
    flags.queue === undefined
      ? crewHere(reader, treatment, flags)
      : await crewOfWorkers(flags.queue, plan.tasks, treatment, recipe, flags);
  const reporter = reporterFor(flags);
  await withStopSignal(async (signal) => {
    let done = 0;
    const onProgress = (progress: BatchProgress): void => {
      reporter.progress(progress);
      if (progress.status === 'done' && ++done % WARM_UP_FILES === 0) holdHeap(true);
    };
    const run = new BatchRun(plan, { dryRun: flags.dryRun, signal, onProgress });
    await run.finish(crew).catch((error: unknown) => {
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

function crewHere(reader: KilnEngine, treatment: Treatment, flags: ApplyFlags): Crew {
  const { concurrency, memoryBudget } = flags;
  const settings = parseOptions('apply', PIPELINE_OPTIONS, { concurrency, memoryBudget });
  return async (tasks, ledger, signal) => {
    const load = await weigh(treatment, samplesOf(reader, tasks));
    const { engines: wanted, ...engine } = arrange(flags.backend, load);
    const engines = INSPECTION_FLAGS.some((name) => flags[name] !== undefined) ? 1 : wanted;
    const share = settings.memoryBudget / engines;
    const { instructions, options } = treatment;
    const setup = { engine: { ...engine, ...limitsOf(flags) }, instructions, options, memoryBudget: share };
    await withEngineFor(engine, load, flags, (kiln) =>
      withFileThreads(engines - 1, setup, converterOf(kiln, treatment, share), (convert) =>
        localCrew(convert, settings.concurrency)(tasks, ledger, signal),
      ),
    );
  };
}

async function* samplesOf({ session }: KilnEngine, tasks: readonly Task[]): AsyncIterable<Sample> {
  const samples = Math.min(MOST_SAMPLES, tasks.length);
  const count = tasks.length / samples;
  for (let i = 0; i < samples; i++) {
    const { input, stamp } = tasks[Math.floor((i + 0.5) * count)];
    // A pipe, which has no size, can be read only once.
    const file = stamp.size > 0 && (await loadFile(session, 'open', input).catch(ignore));
    if (file) yield { file, count };
  }
}

async function crewOfWorkers(
  url: string,
  tasks: readonly Task[],
  treatment: Treatment,
  recipe: string,
  flags: ApplyFlags,
): Promise<Crew> {
  const inspecting = INSPECTION_FLAGS.find((name) => flags[name] !== undefined);
  if (inspecting) throw new UsageError(`${flagOf(inspecting)} cannot be used with --queue, where the workers compute`);
  const unused = [...(flags.backend === 'auto' ? [] : ['backend']), ...WORKERS_FLAGS.filter((name) => flags[name])];
  for (const name of unused) report(`${flagOf(name)} does not reach the workers; give it to "kiln worker"`);
  const { queueCrew } = await import('../queue/index.js');
  return queueCrew({ url, root: flags.root ?? '.', tasks, treatment, recipe, warn: report });
}
