// On many cores, one thread cannot plan, copy and call the codecs as fast as they finish. These take whole files.
import { Worker } from 'node:worker_threads';
import { ignore } from '../../core/async/promises.js';
import { KilnError } from '../../core/errors.js';
import { OWN_URL } from '../../node/own-url.js';
import type { Convert, PictureItem } from '../converter.js';
import type { ThreadReply, ThreadRequest, ThreadResult, ThreadSetup } from './file.worker.js';

/** Every built file lies one folder down in dist/. In a bundle that lacks it, no thread starts, and no file is lost. */
const WORKER_SCRIPT = '../batch/file-worker.cjs';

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
  warn: (message: string) => void,
  use: (convert: Convert) => Promise<void>,
): Promise<void> {
  const threads = Array.from({ length: count }, () => new FileThread(setup, own, warn));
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

  constructor(setup: ThreadSetup, fallback: Convert, warn: (message: string) => void) {
    this.#fallback = fallback;
    this.#worker = new Worker(new URL(WORKER_SCRIPT, OWN_URL), { workerData: setup, execArgv: [] });
    this.#worker.on('error', ignore).on('message', (reply: ThreadReply) => {
      if (reply === 'ready') this.isReady = true;
      else if ('warning' in reply) warn(reply.warning);
      else this.#waiting.get(reply.output)?.(reply);
    });
    this.#exited = new Promise((resolve) => this.#worker.once('exit', resolve)).then(() => {
      this.isReady = false;
      for (const settle of this.#waiting.values()) settle();
    });
  }

  async convert(item: PictureItem, signal?: AbortSignal): Promise<Uint8Array> {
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
