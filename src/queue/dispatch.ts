import type { BatchItem } from '../batch/plan.js';
import { digest, type Preset } from '../batch/preset.js';
import type { Executor } from '../batch/run.js';
import { throwIfAborted } from '../core/async/abort.js';
import { ignore } from '../core/async/promises.js';
import { KilnError } from '../core/errors.js';
import { connect, describeFault, parseAddress, QUEUE_NAME, stoppedInOutage } from './connection.js';
import { Follower, type Order } from './follower.js';
import { makeJob, stepsOfJobs } from './job.js';
import { SharedFolder } from './shared-folder.js';

export interface QueueSettings {
  readonly url: string;
  readonly root: string;
  readonly items: readonly BatchItem[];
  readonly preset: Preset;
  /** The preset's fingerprint. */
  readonly recipe: string;
  warn(message: string): void;
}

/** Checks all that it can before Redis is asked for anything, and gives the executor that has workers do the items. */
export function queueExecutor({ url, root, items, preset, recipe, warn }: QueueSettings): Executor {
  const address = parseAddress(url);
  const folder = new SharedFolder(root);
  const steps = stepsOfJobs(preset, (path) => folder.nameOf(path));
  const orderFor = (item: BatchItem): Order | Refusal => {
    try {
      const files = { input: folder.nameOf(item.input), output: folder.nameOf(item.output), format: item.format };
      return { id: `kiln-${digest(JSON.stringify([files, item.stamp, recipe]))}`, item, job: makeJob(files, steps) };
    } catch (error) {
      return { item, error: error as KilnError };
    }
  };
  const all = items.map(orderFor);
  const [orders, refusals] = [all.filter((it) => 'job' in it), all.filter((it) => 'error' in it)];
  // One link that leads outside is one bad file. Where no file can be shared, the root is wrong.
  if (orders.length === 0 && refusals.length > 0) throw refusals[0].error;

  return async (_tasks, log, signal) => {
    const { bullmq, redis } = await connect(address, warn);
    const queue = new bullmq.Queue(QUEUE_NAME, { connection: redis }).on('error', ignore);
    try {
      for (const { item, error } of refusals) log.fail(item, error);
      await Promise.race([new Follower(queue, log, signal).run(orders, warn), stoppedInOutage(redis, signal)]);
      throwIfAborted(signal);
    } catch (error) {
      if (error instanceof KilnError) throw error;
      const fault = describeFault(error, address.options);
      throw new KilnError('queue-failed', `the Redis at ${address.shown} failed: ${fault}`);
    } finally {
      redis.disconnect();
    }
  };
}

interface Refusal {
  readonly item: BatchItem;
  readonly error: KilnError;
}
