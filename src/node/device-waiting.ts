// Dawn waits for a device by polling it from `setImmediate`, which takes a whole core, and has no setting for that. So
// once nothing has happened for a moment, its polls are sent through a timer, until a wait starts or ends. Only for so
// long is the global function replaced, and any other callback passes through unchanged.
import { IdleTimer } from '../core/async/idle-timer.js';

/** A timer adds up to a millisecond to a wait, which short ones are spared. */
const PATIENCE_MS = 8;
const POLL_MS = 1;

let waitCount = 0;
let restore: (() => void) | undefined;
const quiet = new IdleTimer(PATIENCE_MS, () => waitCount > 0 && slowPolling());

export async function waitForDevice<T>(pending: Promise<T>): Promise<T> {
  noteChange(1);
  try {
    return await pending;
  } finally {
    noteChange(-1);
  }
}

function noteChange(waits: number): void {
  waitCount += waits;
  restore?.();
  quiet.restart();
}

function slowPolling(): void {
  const original = globalThis.setImmediate;
  const slowed = new Proxy(original, {
    apply: (target, self, args) =>
      restore && isPoll(args[0]) ? setTimeout(args[0], POLL_MS) : Reflect.apply(target, self, args),
  });
  globalThis.setImmediate = slowed;
  restore = () => {
    if (globalThis.setImmediate === slowed) globalThis.setImmediate = original;
    restore = undefined;
  };
}

/** An addon's nameless function. A promise's `resolve` is native and nameless too, but takes an argument. */
function isPoll(callback: unknown): boolean {
  return (
    typeof callback === 'function' &&
    callback.length === 0 &&
    `${callback}` === 'function () { [native code] }' &&
    callback.name === ''
  );
}
