import { setTimeout as pause } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { JobsOptions, Queue, Job as QueuedJob } from 'bullmq';
import type { Stamp } from '../batch/journal.js';
import { type BatchItem, stampOf } from '../batch/plan.js';
import type { BatchLog } from '../batch/run.js';
import { ignore } from '../core/async/promises.js';
import { removeLeftovers } from '../node/files.js';
import { stat } from '../node/fs.js';
import { CREATING_JOB, failureOfReason, type Job, KEPT_SECONDS, REPLACING_JOB } from './job.js';

/** An item as a job. The same work always has the same id, so that it is never in the queue twice. */
export interface Order {
  readonly id: string;
  readonly item: BatchItem;
  readonly job: Job;
}

const JOB_POLICY: JobsOptions = {
  attempts: 5,
  backoff: { type: 'exponential', delay: 1000 },
  removeOnComplete: { age: KEPT_SECONDS },
  removeOnFail: { age: KEPT_SECONDS },
  stackTraceLimit: 0,
};

const JOBS_A_CALL = 200;
const POLL_MS = 200;
const PATIENCE_MS = 10_000;

/** Adds jobs, and follows them to their end. It asks for their state, since events are lost in an outage. */
export class Follower {
  readonly #queue: Queue;
  readonly #log: BatchLog;
  readonly #signal: AbortSignal | undefined;
  /** In the order of the queue. */
  readonly #open = new Set<Order>();
  #hasSeenWorker = false;

  constructor(queue: Queue, log: BatchLog, signal: AbortSignal | undefined) {
    this.#queue = queue;
    this.#log = log;
    this.#signal = signal;
  }

  async run(orders: readonly Order[], warn: (message: string) => void): Promise<void> {
    for (const group of groupsOf(orders)) if (!this.#signal?.aborted) await this.#submit(group);
    let warnAt = performance.now() + PATIENCE_MS;
    while (this.#open.size > 0 && !this.#signal?.aborted) {
      await pause(POLL_MS);
      await this.#poll();
      if (this.#hasSeenWorker || performance.now() < warnAt) continue;
      warn('no job has been taken yet; is "kiln worker" running, or busy with another batch?');
      warnAt = Number.POSITIVE_INFINITY;
    }
    // A job that a worker holds cannot be removed. It is finished, and a resumed batch finds its result.
    for (const group of groupsOf([...this.#open].reverse())) {
      const found = await this.#fetch(group);
      await Promise.all(group.map(({ id }, i) => found[i]?.finishedOn || this.#queue.remove(id)));
    }
  }

  /** An earlier run may have left the same job, waiting or finished. */
  async #submit(group: readonly Order[]): Promise<void> {
    const earlier = await this.#fetch(group);
    const wanted: Order[] = [];
    for (const [i, { id, job: data, item: planned }] of group.entries()) {
      const stamp = await stampIfWrittenBy(earlier[i], planned);
      if (stamp) {
        await this.#log.succeed(planned, stamp.size);
        continue;
      }
      const item = await this.#supersede(planned, id);
      const job = earlier[i];
      if (job && (job.finishedOn || job.name !== nameFor(item))) await this.#queue.remove(id);
      await this.#log.begin(item, { job: id });
      wanted.push({ id, job: data, item });
    }
    for (const order of wanted) this.#open.add(order);
    await this.#add(wanted);
  }

  /** A job for an older input or older steps is withdrawn or, if a worker holds it, awaited. Its file may be replaced. */
  async #supersede(item: BatchItem, id: string): Promise<BatchItem> {
    const { earlierJob } = item;
    if (earlierJob === undefined || earlierJob === id) return item;
    let job = await this.#queue.getJob(earlierJob);
    while (job && !job.finishedOn && !this.#signal?.aborted && !(await this.#queue.remove(earlierJob))) {
      await pause(POLL_MS);
      job = await this.#queue.getJob(earlierJob);
    }
    return (await stampIfWrittenBy(job, item)) ? { ...item, isOurs: true, replaces: true } : item;
  }

  /** Jobs are taken in order, so it looks no further than a group of which none has been. */
  async #poll(): Promise<void> {
    for (const group of groupsOf(this.#open)) {
      const found = await this.#fetch(group);
      // Redis forgets jobs when it restarts from an older state, or from none.
      await this.#add(group.filter((_, i) => !found[i]));
      for (const [i, job] of found.entries()) if (job?.finishedOn) await this.#settle(group[i], job);
      if (found.some((job) => job?.processedOn)) this.#hasSeenWorker = true;
      else if (found.every(Boolean)) return;
    }
  }

  async #settle(order: Order, { returnvalue: stamp, failedReason }: QueuedJob): Promise<void> {
    this.#open.delete(order);
    if (stamp) return this.#log.succeed(order.item, stamp.size);
    const error = failureOfReason(failedReason);
    // No worker has cleared up after the last one that died.
    if (error.code === 'queue-failed') await removeLeftovers([order.item.output]);
    this.#log.fail(order.item, error);
  }

  #fetch(group: readonly Order[]): Promise<(QueuedJob | undefined)[]> {
    return Promise.all(group.map(({ id }) => this.#queue.getJob(id)));
  }

  async #add(orders: readonly Order[]): Promise<void> {
    const jobs = orders.map(({ id, job, item }) => ({
      name: nameFor(item),
      data: job,
      opts: { ...JOB_POLICY, jobId: id },
    }));
    if (jobs.length > 0) await this.#queue.addBulk(jobs);
  }
}

function nameFor({ replaces }: BatchItem): string {
  return replaces ? REPLACING_JOB : CREATING_JOB;
}

/** The stamp of the item's output, if that file is the job's result. */
async function stampIfWrittenBy(job: QueuedJob | undefined, { output }: BatchItem): Promise<Stamp | undefined> {
  const stamp = job?.returnvalue && (await stat(output, { bigint: true }).then(stampOf, ignore));
  return stamp && isDeepStrictEqual(stamp, job?.returnvalue) ? stamp : undefined;
}

function* groupsOf(orders: Iterable<Order>): Iterable<Order[]> {
  let group: Order[] = [];
  for (const order of orders) {
    if (group.push(order) < JOBS_A_CALL) continue;
    yield group;
    group = [];
  }
  if (group.length > 0) yield group;
}
