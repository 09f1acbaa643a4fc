import { ignore } from '../core/async/promises.js';
import type { WorkerEvents, WorkerHandle } from '../cpu/workers/worker-protocol.js';

let workerSource: string;
let workerUrl: string | undefined;

/** The source is a string, so that no bundler has a file to find, and so that it works from another origin. */
export async function prepareWorkers(): Promise<void> {
  workerSource = (await import('../generated/browser-worker.js')).default;
}

export function startWorker(events: WorkerEvents): WorkerHandle {
  workerUrl ??= URL.createObjectURL(new Blob([workerSource], { type: 'text/javascript' }));
  const worker = new Worker(workerUrl, { name: 'kiln' });
  const fail = (reason: string): void => {
    worker.terminate();
    events.died(reason);
  };
  worker.onmessage = ({ data }) => events.reply(data);
  worker.onmessageerror = () => fail('its reply could not be read');
  worker.onerror = (event) => {
    event.preventDefault();
    fail(event.message || 'it did not start; a Content Security Policy must allow "worker-src blob:"');
  };
  return {
    post: (request, transfer) => worker.postMessage(request, transfer),
    setBusy: ignore,
    terminate: () => worker.terminate(),
  };
}
