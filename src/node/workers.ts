import { Worker } from 'node:worker_threads';
import { reasonOf } from '../core/errors.js';
import type { WorkerEvents, WorkerHandle } from '../cpu/workers/worker-protocol.js';
import workerSource from '../generated/node-worker.js';

export function startWorker(events: WorkerEvents): WorkerHandle {
  // The source is inlined so that it survives bundling. The parent's flags, such as --input-type, must not apply to it.
  const worker = new Worker(workerSource, { eval: true, execArgv: [] });
  worker.on('message', events.reply);
  worker.on('error', (error) => events.died(reasonOf(error)));
  worker.on('exit', (code) => events.died(`it exited with code ${code}`));
  return {
    sharesParcels: true,
    post: (request, transfer) => worker.postMessage(request, transfer),
    setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
    terminate: () => void worker.terminate(),
  };
}
