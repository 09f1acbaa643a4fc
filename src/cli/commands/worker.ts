import type { Command } from 'commander';
import { CONCURRENCY_OPTIONS, type ConcurrencyOptions } from '../../batch/converter.js';
import { FILE_OPTIONS } from '../../batch/preset.js';
import { number, parseOptions } from '../../core/parameters.js';
import type { JobOutcome } from '../../queue/worker.js';
import type { EngineOptions } from '../../runtime/options.js';
import { type Limits, limitsOf } from '../../runtime/options.js';
import { addConcurrencyFlags, addLimitFlags, backendOption, withEngine, withStopSignal } from '../common.js';
import { type Plugins, pluginOption } from '../flags/plugin-flag.js';
import { addLengthFlags } from '../flags/reading.js';
import { numberIn } from '../flags/values.js';
import { report } from '../terminal.js';

interface WorkerFlags extends Limits, ConcurrencyOptions, Pick<EngineOptions, 'backend'> {
  queue: string;
  root: string;
  lease: number;
  maxTotalPixels?: number;
  maxDurationMs?: number;
}

const WORKER_OPTIONS = {
  ...CONCURRENCY_OPTIONS,
  lease: number(1, 86_400),
  maxTotalPixels: FILE_OPTIONS.maxTotalPixels,
  maxDurationMs: FILE_OPTIONS.maxDurationMs,
};

export function addWorker(program: Command, plugins: Plugins): void {
  const command = program
    .command('worker')
    .description('do the jobs that "kiln apply --queue" adds, until stopped')
    .requiredOption('--queue <url>', 'the Redis to take jobs from, as redis://…')
    .requiredOption('--root <folder>', 'the shared folder; nothing outside it is read or written')
    .option('--lease <seconds>', 'how long a silent worker keeps its jobs', numberIn('s'), 15)
    .addOption(pluginOption())
    .addOption(backendOption());
  addLengthFlags(addLimitFlags(addConcurrencyFlags(command))).action((flags: WorkerFlags) => work(flags, plugins));
}

async function work(flags: WorkerFlags, { operations }: Plugins): Promise<void> {
  const { queue, root, backend, concurrency, memoryBudget, lease, maxTotalPixels, maxDurationMs } = flags;
  const settings = parseOptions('worker', WORKER_OPTIONS, {
    concurrency,
    memoryBudget,
    lease,
    maxTotalPixels,
    maxDurationMs,
  });
  const { JobRunner, parseAddress, SharedFolder, serve } = await import('../../queue/index.js');
  const address = parseAddress(queue);
  const folder = new SharedFolder(root);
  await withEngine({ backend, operations, ...limitsOf(flags) }, (kiln) =>
    withStopSignal((signal) =>
      serve(new JobRunner(kiln, folder, settings), {
        address,
        concurrency: settings.concurrency,
        leaseMs: Math.round(1000 * settings.lease),
        signal,
        warn: report,
        onReady: () => report(`taking jobs from ${address.shown} for ${folder.path}, with ${kiln.description}`),
        onJob: (outcome) => report(describeOutcome(outcome)),
      }),
    ),
  );
}

function describeOutcome({ input, output, error, willRetry }: JobOutcome): string {
  if (!error) return `${input} → ${output}`;
  return `${input} failed${willRetry ? ', and will be tried again' : ''}: ${error.message}`;
}
