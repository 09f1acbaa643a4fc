import { reasonOf } from '../../core/errors.js';
import { type Task, TaskRunner } from '../tasks/task.js';

/** The parcel holds whatever the task reads or writes that is not in shared memory. It goes and comes back. */
export type WorkerRequest = { module: WebAssembly.Module } | { task: Task; parcel: ArrayBuffer };

export type WorkerReply = 'ready' | TaskReply;

export interface TaskReply {
  parcel: ArrayBuffer;
  failure?: string;
}

/** A worker thread, as a platform starts it. */
export interface WorkerHandle {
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
    try {
      runner.run(task);
      reply({ parcel }, [parcel]);
    } catch (error) {
      reply({ parcel, failure: reasonOf(error) }, [parcel]);
    }
  };
}
