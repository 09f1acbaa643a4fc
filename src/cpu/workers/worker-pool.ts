import { KilnError } from '../../core/errors.js';
import type { Task } from '../tasks/task.js';
import { packTask } from './parcel.js';
import type { TaskReply, WorkerEvents, WorkerHandle } from './worker-protocol.js';

type StartWorker = (events: WorkerEvents) => WorkerHandle;

/** Long tasks name who posted them, and hold their worker against all others, who would wait long behind them. */
export type Holder = symbol | undefined;

interface Waiter {
  readonly holder: Holder;
  resolve(reply: TaskReply): void;
  reject(error: KilnError): void;
}

/** The one failure that says nothing about the task, so the work is worth doing again. */
export class WorkerDeath extends KilnError {}

const LARGEST_SPARE_PARCEL = 2 ** 25;

export class PoolWorker {
  isReady = false;
  readonly #handle: WorkerHandle;
  /** In the order of the tasks, which is that of the replies. */
  readonly #waiters: Waiter[] = [];
  readonly #spareParcels: ArrayBufferLike[] = [];

  constructor(module: WebAssembly.Module, start: StartWorker, died: () => void) {
    this.#handle = start({
      reply: (reply) => {
        if (reply === 'ready') this.isReady = true;
        else this.#waiters.shift()?.resolve(reply);
        if (this.taskCount === 0) this.#handle.setBusy(false);
      },
      died: (reason) => {
        died();
        this.#abandonTasks(reason);
      },
    });
    this.#handle.post({ module }, []);
    this.#handle.setBusy(false);
  }

  get taskCount(): number {
    return this.#waiters.length;
  }

  isOpenTo(asking: Holder): boolean {
    return this.#waiters.every(({ holder }) => holder === undefined || holder === asking);
  }

  isHeldBy(asking: symbol): boolean {
    return this.#waiters.some(({ holder }) => holder === asking);
  }

  /** Gives what `TaskRunner.run` does. */
  async run(task: Task, holder: Holder): Promise<boolean> {
    const { sharesParcels = false } = this.#handle;
    const packed = packTask(task, this.#spareParcels.pop(), sharesParcels);
    const transfer = sharesParcels ? [] : [packed.parcel as ArrayBuffer];
    const {
      parcel = packed.parcel,
      isFinished = false,
      failure,
    } = await new Promise<TaskReply>((resolve, reject) => {
      this.#handle.post({ task: packed.task, parcel: transfer[0] }, transfer);
      this.#handle.setBusy(true);
      this.#waiters.push({ holder, resolve, reject });
    });
    if (failure !== undefined) throw new KilnError('cpu-failed', `a CPU kernel failed: ${failure}`);
    if (isFinished) packed.unpack(parcel);
    if (parcel.byteLength <= LARGEST_SPARE_PARCEL) this.#spareParcels.push(parcel);
    return isFinished;
  }

  terminate(): void {
    this.#handle.terminate();
    this.#abandonTasks('it was stopped');
  }

  #abandonTasks(reason: string): void {
    for (const { reject } of this.#waiters.splice(0))
      reject(new WorkerDeath('cpu-failed', `a CPU worker died: ${reason}`));
  }
}

/** Worker threads, each started when it is first needed. One that dies is replaced in the same way. */
export class WorkerPool {
  readonly #module: WebAssembly.Module;
  readonly #startWorker: StartWorker;
  readonly #workers = new Set<PoolWorker>();
  /** A page's security policy may forbid workers. Then they are tried again only for work that cannot do without. */
  #hasFailedToStart = false;

  constructor(module: WebAssembly.Module, startWorker: StartWorker) {
    this.#module = module;
    this.#startWorker = startWorker;
  }

  /** The worker with the fewest tasks among the first `count`, even if it has yet to start. If others hold all, one more. */
  leastBusy(count: number, holder: Holder): PoolWorker {
    const best = leastBusyOf(this.#first(count, holder));
    return best && (best.taskCount === 0 || this.#workers.size >= count) ? best : this.#addWorker();
  }

  /** One of the first `count` workers that is running and has fewer than `depth` tasks. Without one, another starts. */
  free(count: number, depth: number): PoolWorker | undefined {
    const best = leastBusyOf(this.#first(count).filter(({ isReady }) => isReady));
    if (best && best.taskCount < depth) return best;
    if (this.#workers.size < count && !this.#hasFailedToStart) this.#addWorker();
    return undefined;
  }

  start(count: number): void {
    while (this.#workers.size < count) this.#addWorker();
  }

  /** The only way to stop a loop that never ends. */
  endWorkersOf(holder: symbol): void {
    for (const worker of this.#workers) if (worker.isHeldBy(holder) && this.#workers.delete(worker)) worker.terminate();
  }

  dispose(): void {
    for (const worker of this.#workers) worker.terminate();
    this.#workers.clear();
  }

  #first(count: number, holder?: Holder): PoolWorker[] {
    return [...this.#workers].filter((worker) => worker.isOpenTo(holder)).slice(0, count);
  }

  #addWorker(): PoolWorker {
    const worker = new PoolWorker(this.#module, this.#startWorker, () => {
      if (this.#workers.delete(worker)) this.#hasFailedToStart ||= !worker.isReady;
    });
    this.#workers.add(worker);
    return worker;
  }
}

function leastBusyOf(workers: readonly PoolWorker[]): PoolWorker | undefined {
  let best: PoolWorker | undefined;
  for (const worker of workers) if (!best || worker.taskCount < best.taskCount) best = worker;
  return best;
}
