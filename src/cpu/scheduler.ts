import { throwIfAborted } from '../core/abort.js';
import { allFinished } from '../core/turns.js';
import { type Task, TaskRunner } from './task.js';
import { WorkerPool } from './worker-pool.js';
import type { WorkerEvents, WorkerHandle } from './worker-protocol.js';

/** What the CPU backend needs from its platform. */
export interface CpuPlatform {
  readonly cores: number;
  startWorker(events: WorkerEvents): WorkerHandle;
  /** Resolves after the event loop has had a turn. */
  yieldToEventLoop(): Promise<void>;
}

/** About a millisecond, in multiply-adds. Less work than this is done sooner than a worker would answer. */
export const SMALL_WORK = 4_000_000;
/** A worker takes about as long to start as this takes to do. */
const STARTING_WORK = 30 * SMALL_WORK;
const LONGEST_BLOCK_MS = 8;

/** Decides where tasks run: small work on the calling thread, and the rest on workers. */
export class Scheduler {
  readonly threads: number;
  readonly #platform: CpuPlatform;
  readonly #local: TaskRunner;
  readonly #pool: WorkerPool;
  #blockedMs = 0;
  /** Work that is still to be done here, in place of starting any worker. */
  #allowance = 0;

  static async create(platform: CpuPlatform, threads: number): Promise<Scheduler> {
    const { default: base64 } = await import('../generated/wasm.js');
    const { module, instance } = await WebAssembly.instantiate(decodeBase64(base64));
    const pool = new WorkerPool(threads, module, (events) => platform.startWorker(events));
    return new Scheduler(platform, threads, new TaskRunner(instance), pool);
  }

  private constructor(platform: CpuPlatform, threads: number, local: TaskRunner, pool: WorkerPool) {
    this.threads = threads;
    this.#platform = platform;
    this.#local = local;
    this.#pool = pool;
  }

  expect(work: number): void {
    if (work > STARTING_WORK) this.#pool.startAll();
    else this.#allowance = 2 * STARTING_WORK;
  }

  /** Tasks are built as threads come free, so that only a few are in memory at a time. */
  async run(
    count: number,
    work: number,
    signal: AbortSignal | undefined,
    build: (index: number) => Task,
  ): Promise<void> {
    const isSmall = work <= Math.max(SMALL_WORK, this.#allowance);
    this.#allowance -= work;
    let next = 0;
    const feed = async (): Promise<void> => {
      try {
        while (next < count) {
          throwIfAborted(signal);
          const task = build(next++);
          await (isSmall || callsJavaScript(task) ? this.#runHere(task) : this.#pool.run(task));
        }
      } finally {
        next = count;
      }
    };
    // Two tasks a worker: it starts the second while this thread unpacks the first.
    const lanes = isSmall ? 1 : Math.min(count, 2 * this.threads);
    await allFinished(Array.from({ length: lanes }, feed));
  }

  dispose(): void {
    this.#pool.dispose();
  }

  async #runHere(task: Task): Promise<void> {
    while (this.#blockedMs > LONGEST_BLOCK_MS) {
      await this.#platform.yieldToEventLoop();
      this.#blockedMs = 0;
    }
    const started = performance.now();
    this.#local.run(task);
    this.#blockedMs += performance.now() - started;
  }
}

function callsJavaScript({ commands }: Task): boolean {
  return commands.some(({ calls }) => calls.some(({ entry }) => typeof entry === 'function'));
}

function decodeBase64(text: string): Uint8Array<ArrayBuffer> {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}
