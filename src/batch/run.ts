// A batch is planned first (plan.ts), and then run. An executor does the files, here or through a queue.
import type { Abortable } from '../core/async/abort.js';
import type { KilnError } from '../core/errors.js';
import type { Intent } from './journal.js';
import type { BatchItem, BatchPlan, Settled } from './plan.js';

export interface FailedFile {
  readonly input: string;
  /** Absent where the input could not be found. */
  readonly output?: string;
  readonly error: KilnError;
}

/** What became of one file. */
export interface BatchProgress {
  /** `skipped` is done already, and `planned` is what a dry run would convert. */
  readonly status: 'done' | 'skipped' | 'planned' | 'failed';
  readonly input: string;
  readonly output?: string;
  readonly error?: KilnError;
  /** How many files have been reported, with this one. */
  readonly finished: number;
  readonly total: number;
}

export interface BatchSummary {
  readonly total: number;
  readonly done: number;
  readonly skipped: number;
  readonly planned: number;
  readonly failed: readonly FailedFile[];
  /** Files that were passed over as no images. They are no part of the total. */
  readonly ignored: number;
  readonly elapsedMs: number;
}

export interface RunOptions extends Abortable {
  /** Report what would be done, and write nothing. */
  dryRun?: boolean;
  /** Called once for each file, as it is finished. */
  onProgress?: (progress: BatchProgress) => void;
}

/** How whoever does the items reports on them. */
export interface BatchLog {
  /** To be awaited before anything is written at the item's output. */
  begin(item: BatchItem, intent: Intent): Promise<void>;
  succeed(item: BatchItem, bytes: number): Promise<void>;
  fail(item: BatchItem, error: KilnError): void;
}

/** Does items, here or elsewhere. */
export type Executor = (items: readonly BatchItem[], log: BatchLog, signal?: AbortSignal) => Promise<void>;

/** One run of a plan. It keeps the journal and the counts, whoever does the work. */
export class BatchRun {
  readonly #plan: BatchPlan;
  readonly #options: RunOptions;
  readonly #counts = { done: 0, skipped: 0, planned: 0 };
  readonly #failed: FailedFile[] = [];
  readonly #started = performance.now();
  #finished = 0;

  constructor(plan: BatchPlan, options: RunOptions) {
    this.#plan = plan;
    this.#options = options;
  }

  get total(): number {
    return this.#plan.items.length + this.#plan.settled.length;
  }

  /** So far. */
  get summary(): BatchSummary {
    const failed = this.#failed.toSorted((a, b) => (a.input < b.input ? -1 : 1));
    const elapsedMs = performance.now() - this.#started;
    return { total: this.total, ...this.#counts, failed, ignored: this.#plan.ignored, elapsedMs };
  }

  async finish(executor: Executor): Promise<void> {
    const { items, settled, journal, recipe } = this.#plan;
    const { dryRun, signal } = this.#options;
    for (const file of settled) this.#report(file.error ? 'failed' : 'skipped', file);
    if (dryRun) {
      for (const item of items) this.#report('planned', item);
      return;
    }
    const log: BatchLog = {
      begin: (item, intent) =>
        journal.record(
          item,
          item.isOurs ? {} : { ...intent, replaces: item.replaces ? item.outputModified : undefined },
        ),
      succeed: (item, bytes) =>
        journal.record(item, { ...item.stamp, recipe, bytes }).then(
          () => this.#report('done', item),
          (error: KilnError) => log.fail(item, error),
        ),
      fail: (item, error) => this.#report('failed', { ...item, error }),
    };
    await journal.recover(items);
    try {
      if (items.length > 0) await executor(items, log, signal);
    } finally {
      await journal.compact();
    }
  }

  #report(status: BatchProgress['status'], { input, output, error }: Settled): void {
    if (status === 'failed') this.#failed.push({ input, output, error: error as KilnError });
    else this.#counts[status]++;
    this.#options.onProgress?.({ status, input, output, error, finished: ++this.#finished, total: this.total });
  }
}
