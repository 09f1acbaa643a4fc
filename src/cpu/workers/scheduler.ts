import { onAbort, throwIfAborted } from '../../core/async/abort.js';
import { IdleTimer } from '../../core/async/idle-timer.js';
import { allFinished } from '../../core/async/promises.js';
import { hasEntry, type Task, type TaskRunner } from '../tasks/task.js';
import { compileKernels, newRunner } from '../tasks/wasm-module.js';
import { type Holder, type PoolWorker, WorkerPool } from './worker-pool.js';
import type { WorkerEvents, WorkerHandle } from './worker-protocol.js';

/** What the CPU backend needs from its platform. */
export interface CpuPlatform {
  readonly cores: number;
  /** Downloads what `startWorker` needs. */
  prepareWorkers?(): Promise<void>;
  startWorker(events: WorkerEvents): WorkerHandle;
  /** Resolves after the event loop has had a turn. */
  yieldToEventLoop(): Promise<void>;
}

export interface TaskLoad {
  /** Of all the tasks together, in multiply-adds. */
  readonly work: number;
  /** The most that are worth using. */
  readonly threads: number;
}

interface Tasks {
  readonly count: number;
  build(index: number): Task;
  /** Gains the index of each that is left undone. */
  readonly postponed: number[];
}

/** About a millisecond, in multiply-adds. Less work than this is done sooner than a worker would answer. */
export const SMALL_WORK = 4_000_000;
/** The most that one task may hold up the event loop. */
export const SHORT_WORK = 6 * SMALL_WORK;
/** A worker takes about as long to start as this takes to do. */
const STARTING_WORK = 30 * SMALL_WORK;
const LONGEST_BLOCK_MS = 4;
/** A worker starts its second task while the first is unpacked. */
const QUEUE_DEPTH = 2;
/** The calling thread cannot feed a worker while it runs a task itself, so it posts further ahead where tasks abound. */
const DEEPEST_QUEUE = 4;
/** A worker's memory never shrinks, so after this long without work it ends. */
const IDLE_MS = 30_000;

/**
 * Decides where tasks run. The calling thread feeds the workers first. Where tasks are short it is one of the threads
 * too, and takes those that no worker is free for, which then need no parcel and wait for no worker to start.
 */
export class Scheduler {
  readonly threads: number;
  readonly #platform: CpuPlatform;
  readonly #local: TaskRunner;
  readonly #pool: WorkerPool;
  readonly #idle = new IdleTimer(IDLE_MS, () => this.#pool.dispose());
  #blockedMs = 0;
  /** Work that is still to be done here, in place of starting any worker. */
  #allowance = 0;

  static async create(platform: CpuPlatform, threads: number): Promise<Scheduler> {
    const [module] = await Promise.all([compileKernels(), platform.prepareWorkers?.()]);
    const pool = new WorkerPool(module, (events) => platform.startWorker(events));
    return new Scheduler(platform, threads, await newRunner(), pool);
  }

  private constructor(platform: CpuPlatform, threads: number, local: TaskRunner, pool: WorkerPool) {
    this.threads = threads;
    this.#platform = platform;
    this.#local = local;
    this.#pool = pool;
  }

  expect(work: number): void {
    if (work > STARTING_WORK) this.#pool.start(this.threads - 1);
    else this.#allowance = 2 * STARTING_WORK;
  }

  /**
   * Tasks are built as threads come free, so that only a few are in memory at a time. Once a short one runs out of fuel,
   * it and those after it are run as long ones, which block no one and can be stopped.
   */
  async run(
    count: number,
    { work, threads }: TaskLoad,
    signal: AbortSignal | undefined,
    build: (index: number) => Task,
  ): Promise<void> {
    const areShort = work <= count * SHORT_WORK;
    const workers = Math.min(count, threads) - (areShort ? 1 : 0);
    const staysHere = workers <= 0 || work <= Math.max(SMALL_WORK, this.#allowance);
    this.#allowance -= work;
    const postponed: number[] = [];
    if (staysHere) {
      await this.runHere(count, signal, (index) => {
        if (postponed.length > 0 || !this.#runLocally(build(index))) postponed.push(index);
      });
    } else await this.#share({ count, build, postponed }, workers, areShort, signal);
    if (postponed.length === 0) return;
    const rest = { count: postponed.length, build: (index: number) => build(postponed[index]), postponed: [] };
    await this.#share(rest, Math.min(rest.count, this.threads), false, signal);
  }

  /** Calls `action` with each index on this thread, and gives the event loop its turns. */
  async runHere(count: number, signal: AbortSignal | undefined, action: (index: number) => void): Promise<void> {
    for (let next = 0; next < count; next++) {
      throwIfAborted(signal);
      const started = performance.now();
      action(next);
      this.#blockedMs += performance.now() - started;
      if (this.#blockedMs > LONGEST_BLOCK_MS) await this.#yield();
    }
  }

  async runSteps(steps: Iterable<void>, signal: AbortSignal | undefined): Promise<void> {
    for (const _ of steps) {
      await this.#yield();
      throwIfAborted(signal);
    }
  }

  dispose(): void {
    this.#pool.dispose();
  }

  /** A task that calls JavaScript can run nowhere else. */
  #runLocally(task: Task): boolean {
    return this.#local.run(hasEntry(task, 'function') ? { ...task, isLong: true } : task);
  }

  #share(tasks: Tasks, workers: number, areShort: boolean, signal: AbortSignal | undefined): Promise<void> {
    const holder = areShort ? undefined : Symbol();
    return this.#idle.during(() => this.#feed(tasks, workers, holder, signal));
  }

  async #feed(
    { count, build, postponed }: Tasks,
    workers: number,
    holder: Holder,
    signal: AbortSignal | undefined,
  ): Promise<void> {
    // A task that fails stays in the set, so that its error is thrown.
    const posted = new Set<Promise<unknown>>();
    let [hasFailed, mayNeverEnd] = [false, false];
    const stopListening = onAbort(signal, () => holder && mayNeverEnd && this.#pool.endWorkersOf(holder));
    try {
      for (let next = 0; next < count && !hasFailed; next++) {
        throwIfAborted(signal);
        if (postponed.length > 0) {
          postponed.push(next);
          continue;
        }
        const started = performance.now();
        const task = holder ? { ...build(next), isLong: true } : build(next);
        mayNeverEnd ||= hasEntry(task, 'object');
        const worker = this.#workerFor(task, workers, holder, count - next);
        if (worker) {
          const running: Promise<unknown> = worker.run(task, holder).then((isFinished) => {
            if (!isFinished) postponed.push(next);
            posted.delete(running);
          });
          running.catch(() => (hasFailed = true));
          posted.add(running);
        } else if (!this.#runLocally(task)) postponed.push(next);
        this.#blockedMs += performance.now() - started;
        if (holder && posted.size >= QUEUE_DEPTH * workers) await Promise.race(posted);
        // Replies arrive only in the event loop's turns, so there is one after each task that ran here.
        else if (!worker || this.#blockedMs > LONGEST_BLOCK_MS) await this.#yield();
      }
    } finally {
      await allFinished([...posted]).finally(stopListening);
    }
  }

  #workerFor(task: Task, workers: number, holder: Holder, tasksLeft: number): PoolWorker | undefined {
    if (hasEntry(task, 'function')) return undefined;
    if (holder) return this.#pool.leastBusy(workers, holder);
    // The last task is done sooner here than behind another.
    if (tasksLeft === 1) return this.#pool.free(workers, 1);
    const evenShare = Math.floor(tasksLeft / (workers + 1));
    return this.#pool.free(workers, Math.max(QUEUE_DEPTH, Math.min(evenShare, DEEPEST_QUEUE)));
  }

  #yield(): Promise<void> {
    this.#blockedMs = 0;
    return this.#platform.yieldToEventLoop();
  }
}
