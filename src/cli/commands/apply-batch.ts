import type { KilnEngine } from '../../api/engine.js';
import { CONCURRENCY_OPTIONS } from '../../batch/converter.js';
import { localExecutor } from '../../batch/local-executor.js';
import { type BatchItem, type BatchPlan, planBatch } from '../../batch/plan.js';
import { factsOf, type Preset } from '../../batch/preset.js';
import { BatchRun, type Executor } from '../../batch/run.js';
import { hasCode } from '../../core/errors.js';
import { parseOptions } from '../../core/parameters.js';
import { withStopSignal } from '../common.js';
import { enginesOf } from '../engines.js';
import type { BatchFlags } from '../flags/batch.js';
import { INSPECTION_FLAGS } from '../flags/inspection.js';
import { flagOf } from '../flags/step-flags.js';
import { reporterFor } from '../reports/batch-report.js';
import { ExitCode, report, UsageError } from '../terminal.js';
import type { ApplyFlags } from './apply.js';

const WORKERS_FLAGS = [
  'concurrency',
  'memoryBudget',
  'maxPixels',
  'maxFileBytes',
  'maxSteps',
  'maxRadius',
  'maxTotalPixels',
  'maxDurationMs',
] as const;

export async function applyToMany(
  reader: KilnEngine,
  inputs: readonly string[],
  preset: Preset,
  flags: ApplyFlags,
): Promise<void> {
  const plan = await planBatch(inputs, await factsOf(preset, flags.format), flags);
  const executor =
    flags.queue === undefined
      ? executorHere(reader, preset, flags)
      : await executorOfWorkers(flags.queue, plan.items, preset, plan.recipe, flags);
  await runReported(plan, flags, executor);
}

/** Shows its progress and its summary, and sets the exit code. */
export async function runReported(plan: BatchPlan, flags: BatchFlags, executor: Executor): Promise<void> {
  const reporter = reporterFor(flags);
  await withStopSignal(async (signal) => {
    const run = new BatchRun(plan, { dryRun: flags.dryRun, signal, onProgress: (it) => reporter.progress(it) });
    await run.finish(executor).catch((error: unknown) => {
      if (!hasCode(error, 'aborted')) throw error;
    });
    const { summary } = run;
    reporter.finish(summary, signal.aborted);
    if (signal.aborted) process.exitCode = ExitCode.interrupted;
    else if (summary.failed.length > 0) process.exitCode = ExitCode.failed;
  });
}

function executorHere(reader: KilnEngine, preset: Preset, flags: ApplyFlags): Executor {
  const { concurrency, memoryBudget } = flags;
  const settings = parseOptions('apply', CONCURRENCY_OPTIONS, { concurrency, memoryBudget });
  return localExecutor(reader, preset, settings, enginesOf(flags));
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
