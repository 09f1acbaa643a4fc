import type { Task } from '../batch/plan.js';
import type { Crew } from '../batch/run.js';
import { digest, type Treatment } from '../batch/treatment.js';
import { throwIfAborted } from '../core/abort.js';
import { KilnError } from '../core/errors.js';
import { ignore } from '../core/turns.js';
import { connect, describeFault, parseAddress, QUEUE_NAME, stoppedInOutage } from './connection.js';
import { Follower, type Order } from './follower.js';
import { makeJob, stepsOfJobs } from './job.js';
import { SharedFolder } from './shared-folder.js';

export interface QueueSettings {
  readonly url: string;
  readonly root: string;
  readonly tasks: readonly Task[];
  readonly treatment: Treatment;
  /** The treatment's fingerprint. */
  readonly recipe: string;
  warn(message: string): void;
}

/** Checks all that it can before Redis is asked for anything, and gives the crew that has workers do the tasks. */
export function queueCrew({ url, root, tasks, treatment, recipe, warn }: QueueSettings): Crew {
  const address = parseAddress(url);
  const folder = new SharedFolder(root);
  const steps = stepsOfJobs(treatment, (path) => folder.nameOf(path));
  const orderFor = (task: Task): Order | Refusal => {
    try {
      const files = { input: folder.nameOf(task.input), output: folder.nameOf(task.output), format: task.format };
      return { id: `kiln-${digest(JSON.stringify([files, task.stamp, recipe]))}`, task, job: makeJob(files, steps) };
    } catch (error) {
      return { task, error: error as KilnError };
    }
  };
  const all = tasks.map(orderFor);
  const [orders, refusals] = [all.filter((it) => 'job' in it), all.filter((it) => 'error' in it)];
  // One link that leads outside is one bad file. Where no file can be shared, the root is wrong.
  if (orders.length === 0 && refusals.length > 0) throw refusals[0].error;

  return async (_tasks, ledger, signal) => {
    const { bullmq, redis } = await connect(address, warn);
    const queue = new bullmq.Queue(QUEUE_NAME, { connection: redis }).on('error', ignore);
    try {
      for (const { task, error } of refusals) ledger.fail(task, error);
      await Promise.race([new Follower(queue, ledger, signal).run(orders, warn), stoppedInOutage(redis, signal)]);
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
  readonly task: Task;
  readonly error: KilnError;
}
