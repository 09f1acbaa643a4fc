import { reasonOf } from '../../core/errors.js';
import { type Task, TaskRunner } from '../tasks/task.js';

/** A parcel that is not shared is transferred with its task, and comes back with the reply. */
export type WorkerRequest = { module: WebAssembly.Module } | { task: Task; parcel?: ArrayBuffer };

export type WorkerReply = 'ready' | TaskReply;

export interface TaskReply {
  parcel?: ArrayBuffer;
  isFinished?: boolean;
  failure?: string;
}

/** A worker thread, as a platform starts it. */
export interface WorkerHandle {
  /**
   * V8 counts a buffer that arrives as new memory, so transferred parcels bring on a full collection every 64 MB. Shared
   * ones do not, and are better wherever shared memory is quick to copy.
   */
  readonly sharesParcels?: boolean;
  post(request: WorkerRequest, transfer: ArrayBuffer[]): void;
  /** An idle worker must not keep the process alive. */
  setBusy(busy: boolean): void;
  terminate(): void;
}

export interface WorkerEvents {
  reply(reply: WorkerReply): void;
  died(reason: string): void;
}

/** The worker's side: gives the handler for its messages. */
export function serveTasks(
  reply: (message: WorkerReply, transfer: ArrayBuffer[]) => void,
): (request: WorkerRequest) => void {
  let runner: TaskRunner;
  return (request) => {
    if ('module' in request) {
      runner = new TaskRunner(new WebAssembly.Instance(request.module));
      reply('ready', []);
      return;
    }
    const { task, parcel } = request;
    const transfer = parcel ? [parcel] : [];
    try {
      reply({ parcel, isFinished: runner.run(task) }, transfer);
    } catch (error) {
      reply({ parcel, failure: reasonOf(error) }, transfer);
    }
  };
}
