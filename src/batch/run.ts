import { setMaxListeners } from 'node:events';
import type { KilnEngine } from '../api/engine.js';
import { type Abortable, throwIfAborted } from '../core/abort.js';
import { hasCode, KilnError } from '../core/errors.js';
import { writeWholeFile } from '../node/files.js';
import type { Excess } from './budget.js';
import { inLanes, Pipeline } from './pipeline.js';
import type { BatchPlan, Settled, Task } from './plan.js';
import type { Treatment } from './treatment.js';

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

/** How whoever does the tasks reports on them. */
export interface Ledger {
  /** To be awaited before anything is written at the task's output. */
  begin(task: Task): Promise<void>;
  succeed(task: Task, bytes: number): Promise<void>;
  fail(task: Task, error: KilnError): void;
}

/** Does tasks, here or elsewhere. */
export type Crew = (tasks: readonly Task[], ledger: Ledger, signal?: AbortSignal) => Promise<void>;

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
    return this.#plan.tasks.length + this.#plan.settled.length;
  }

  /** So far. */
  get summary(): BatchSummary {
    const failed = this.#failed.toSorted((a, b) => (a.input < b.input ? -1 : 1));
    const elapsedMs = performance.now() - this.#started;
    return { total: this.total, ...this.#counts, failed, ignored: this.#plan.ignored, elapsedMs };
  }

  async finish(crew: Crew): Promise<void> {
    const { tasks, settled, journal, recipe } = this.#plan;
    const { dryRun, signal } = this.#options;
    for (const file of settled) this.#report(file.error ? 'failed' : 'skipped', file);
    if (dryRun) {
      for (const task of tasks) this.#report('planned', task);
      return;
    }
    const ledger: Ledger = {
      begin: (task) => journal.record(task),
      succeed: (task, bytes) =>
        journal.record(task, { ...task.stamp, recipe, bytes }).then(
          () => this.#report('done', task),
          (error: KilnError) => ledger.fail(task, error),
        ),
      fail: (task, error) => this.#report('failed', { ...task, error }),
    };
    await journal.recover(tasks);
    try {
      if (tasks.length > 0) await crew(tasks, ledger, signal);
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

/** Gives the bytes of a task's output. */
export type Converter = (task: Task, signal?: AbortSignal) => Promise<Uint8Array>;

export function converterOf(kiln: KilnEngine, treatment: Treatment, memoryBudget: number, excess?: Excess): Converter {
  const pipeline = new Pipeline(kiln, memoryBudget, excess);
  return ({ input, stamp, format }, signal) => pipeline.convert(input, stamp.size, { treatment, format, signal });
}

/** Does the tasks in this process. */
export function localCrew(convert: Converter, concurrency: number): Crew {
  return (tasks, ledger, outer) => {
    // Every file under way may be listening, and Node warns of more than ten.
    const signal = outer && AbortSignal.any([outer]);
    if (signal) setMaxListeners(0, signal);
    return inLanes(tasks, concurrency, async (task) => {
      let bytes: Uint8Array;
      try {
        throwIfAborted(signal);
        bytes = await convert(task, signal);
        await ledger.begin(task);
        await writeWholeFile(task.output, bytes, { overwrite: task.replaces });
      } catch (error) {
        if (!isAboutOneFile(error)) throw error;
        return ledger.fail(task, error);
      }
      await ledger.succeed(task, bytes.length);
    });
  };
}

/** Any other error would come again for every file. */
function isAboutOneFile(error: unknown): error is KilnError {
  return error instanceof KilnError && !hasCode(error, 'aborted', 'disposed', 'needs-gpu', 'shader-error');
}
