import { once } from 'node:events';
import type { Job as QueuedJob } from 'bullmq';
import { ignore, WaitGroup } from '../core/async/promises.js';
import { asKilnError, hasCode, type KilnError, type KilnErrorCode } from '../core/errors.js';
import { connect, describeFault, QUEUE_NAME, type RedisAddress } from './connection.js';
import { CREATING_JOB, KEPT_SECONDS, parseJob, reasonOfFailure } from './job.js';
import type { JobRunner } from './job-runner.js';

export interface WorkerSettings {
  readonly address: RedisAddress;
  readonly concurrency: number;
  /** How long a worker may be silent before its jobs go to others. */
  readonly leaseMs: number;
  /** Stops it, once the jobs under way are finished. */
  readonly signal: AbortSignal;
  warn(message: string): void;
  onReady(): void;
  onJob(outcome: JobOutcome): void;
}

export interface JobOutcome {
  readonly input: string;
  readonly output: string;
  readonly error?: KilnError;
  readonly willRetry?: boolean;
}

/** These are about the machine or the moment. Any other is about the job, and would come again. */
const PASSING_FAULTS: KilnErrorCode[] = [
  'read-failed',
  'write-failed',
  'gpu-failed',
  'device-lost',
  'cpu-failed',
  'out-of-memory',
  'queue-failed',
];

/** A job that has outlived this many workers is taken to be what kills them. */
const MOST_STALLS = 5;
const PAUSE_AFTER_FAULT_MS = 1000;
const SWEEP_MS = 3_600_000;

export async function serve(runner: JobRunner, settings: WorkerSettings): Promise<void> {
  const { address, concurrency, leaseMs, signal, warn, onReady, onJob } = settings;
  const { bullmq, redis } = await connect(address, warn);
  const underWay = new WaitGroup();

  async function attempt({ name, data, attemptsStarted, attemptsMade, opts }: QueuedJob): Promise<unknown> {
    const [input, output] = [data?.input, data?.output].map((path) => (typeof path === 'string' ? path : 'a job'));
    try {
      const stamp = await runner.run(parseJob(data), attemptsStarted > 1, name !== CREATING_JOB);
      onJob({ input, output });
      return stamp;
    } catch (thrown) {
      const error = asKilnError(thrown, 'queue-failed', 'the worker failed');
      const isPassing = hasCode(error, ...PASSING_FAULTS);
      onJob({ input, output, error, willRetry: isPassing && attemptsMade + 1 < (opts.attempts ?? 1) });
      throw new (isPassing ? Error : bullmq.UnrecoverableError)(reasonOfFailure(error));
    }
  }

  function take(job: QueuedJob): Promise<unknown> {
    const result = attempt(job);
    underWay.add(result);
    return result;
  }

  const worker = new bullmq.Worker(QUEUE_NAME, take, {
    connection: redis,
    concurrency,
    lockDuration: leaseMs,
    stalledInterval: Math.ceil(leaseMs / 2),
    maxStalledCount: MOST_STALLS,
    runRetryDelay: PAUSE_AFTER_FAULT_MS,
  });
  worker.on('error', (error) => {
    // An outage has been reported once already.
    if (redis.status === 'ready' && !signal.aborted) warn(describeFault(error, address.options));
  });
  // BullMQ removes old jobs only as a later one ends, so the last batch's would stay for ever.
  const queue = new bullmq.Queue(QUEUE_NAME, { connection: redis }).on('error', ignore);
  const sweep = (): void => {
    for (const state of ['completed', 'failed'] as const) queue.clean(1000 * KEPT_SECONDS, 0, state).catch(ignore);
  };
  const sweeping = setInterval(sweep, SWEEP_MS);
  sweep();
  onReady();
  if (!signal.aborted) await once(signal, 'abort');
  clearInterval(sweeping);
  // Without Redis the results cannot be handed in, and their jobs are done again later.
  await Promise.allSettled([underWay.allEnded(), worker.close(redis.status !== 'ready')]);
  redis.disconnect();
}
