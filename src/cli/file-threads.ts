// On many cores, one thread cannot plan, copy and call the codecs as fast as they finish. These take whole files.
import { Worker } from 'node:worker_threads';
import type { BatchItem } from '../batch/plan.js';
import type { Convert } from '../batch/run.js';
import { ignore } from '../core/async/turns.js';
import { KilnError } from '../core/errors.js';
import type { ThreadReply, ThreadRequest, ThreadResult, ThreadSetup } from './file-thread.js';
import { report } from './terminal.js';

interface Member {
  convert: Convert;
  isReady: boolean;
  load: number;
}

/** Gives `use` a converter that shares files out between `own` and more threads, as soon as each has started. */
export async function withFileThreads(
  count: number,
  setup: ThreadSetup,
  own: Convert,
  use: (convert: Convert) => Promise<void>,
): Promise<void> {
  const threads = Array.from({ length: count }, () => new FileThread(setup, own));
  // This thread comes last among equals, since it also writes the files.
  const members: Member[] = [...threads, { convert: own, isReady: true, load: 0 }];
  try {
    await use((item, signal) => {
      const member = members.filter(({ isReady }) => isReady).reduce((best, it) => (it.load < best.load ? it : best));
      member.load++;
      return member.convert(item, signal).finally(() => member.load--);
    });
  } finally {
    await Promise.all(threads.map((thread) => thread.end()));
  }
}

/** Where one dies, or has no room for a file, its files are converted by `fallback`. */
class FileThread implements Member {
  isReady = false;
  load = 0;
  readonly #worker: Worker;
  readonly #fallback: Convert;
  readonly #exited: Promise<unknown>;
  /** By output. With no reply, the thread has died. */
  readonly #waiting = new Map<string, (reply?: ThreadResult) => void>();

  constructor(setup: ThreadSetup, fallback: Convert) {
    this.#fallback = fallback;
    // The command is one file, which knows by the thread that it is on what to be.
    this.#worker = new Worker(new URL(import.meta.url), { workerData: setup, execArgv: [] });
    this.#worker.on('error', ignore).on('message', (reply: ThreadReply) => {
      if (reply === 'ready') this.isReady = true;
      else if ('warning' in reply) report(reply.warning);
      else this.#waiting.get(reply.output)?.(reply);
    });
    this.#exited = new Promise((resolve) => this.#worker.once('exit', resolve)).then(() => {
      this.isReady = false;
      for (const settle of this.#waiting.values()) settle();
    });
  }

  async convert(item: BatchItem, signal?: AbortSignal): Promise<Uint8Array> {
    const reply = await new Promise<ThreadResult | undefined>((resolve) => {
      this.#waiting.set(item.output, resolve);
      this.#post(item);
    });
    this.#waiting.delete(item.output);
    if (!reply || ('code' in reply && reply.code === 'out-of-memory')) return this.#fallback(item, signal);
    if ('bytes' in reply) return reply.bytes;
    throw new KilnError(reply.code, reply.message);
  }

  /** It is asked, since a thread that is terminated inside a codec takes the process with it. */
  end(): Promise<unknown> {
    this.#post('end');
    return this.#exited;
  }

  #post(request: ThreadRequest): void {
    this.#worker.postMessage(request);
  }
}
