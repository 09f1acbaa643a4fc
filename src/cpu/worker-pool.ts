import { KilnError } from '../core/errors.js';
import { packTask } from './parcel.js';
import type { Task } from './task.js';
import type { WorkerEvents, WorkerHandle, WorkerReply } from './worker-protocol.js';

interface Waiter {
  resolve(reply: WorkerReply): void;
  reject(error: KilnError): void;
}

interface PoolWorker {
  readonly handle: WorkerHandle;
  /** In the order of the tasks, which is that of the replies. */
  readonly waiters: Waiter[];
}

/** The one failure that says nothing about the task, so the work is worth doing again. */
export class WorkerDeath extends KilnError {}

const LARGEST_SPARE_PARCEL = 2 ** 25;

/** Worker threads, each started when it is first needed. One that dies is replaced in the same way. */
export class WorkerPool {
  readonly #size: number;
  readonly #module: WebAssembly.Module;
  readonly #startWorker: (events: WorkerEvents) => WorkerHandle;
  readonly #workers = new Set<PoolWorker>();
  readonly #spareParcels: ArrayBuffer[] = [];

  constructor(size: number, module: WebAssembly.Module, startWorker: (events: WorkerEvents) => WorkerHandle) {
    this.#size = size;
    this.#module = module;
    this.#startWorker = startWorker;
  }

  async run(task: Task): Promise<void> {
    const packed = packTask(task, this.#spareParcels.pop());
    const { handle, waiters } = this.#leastBusy();
    const { parcel, failure } = await new Promise<WorkerReply>((resolve, reject) => {
      handle.post({ task: packed.task, parcel: packed.parcel }, [packed.parcel]);
      handle.setBusy(true);
      waiters.push({ resolve, reject });
    });
    if (failure !== undefined) throw new KilnError('cpu-failed', `a CPU kernel failed: ${failure}`);
    packed.unpack(parcel);
    if (parcel.byteLength <= LARGEST_SPARE_PARCEL) this.#spareParcels.push(parcel);
  }

  startAll(): void {
    while (this.#workers.size < this.#size) this.#addWorker().handle.setBusy(false);
  }

  dispose(): void {
    for (const { handle } of this.#workers) handle.terminate();
    this.#workers.clear();
    this.#spareParcels.length = 0;
  }

  #leastBusy(): PoolWorker {
    let best: PoolWorker | undefined;
    for (const worker of this.#workers) if (!best || worker.waiters.length < best.waiters.length) best = worker;
    return best && (best.waiters.length === 0 || this.#workers.size >= this.#size) ? best : this.#addWorker();
  }

  #addWorker(): PoolWorker {
    const waiters: Waiter[] = [];
    const handle = this.#startWorker({
      reply: (reply) => {
        waiters.shift()?.resolve(reply);
        if (waiters.length === 0) handle.setBusy(false);
      },
      died: (reason) => {
        this.#workers.delete(worker);
        for (const { reject } of waiters.splice(0))
          reject(new WorkerDeath('cpu-failed', `a CPU worker died: ${reason}`));
      },
    });
    const worker = { handle, waiters };
    handle.post({ module: this.#module }, []);
    this.#workers.add(worker);
    return worker;
  }
}
