import type { CopyBytes } from '../core/memory.js';

/** Below this, the call into Node costs more than it saves. */
const FEWEST_BYTES = 1024;

/** V8 copies shared memory a word at a time. A Buffer that is filled with other bytes uses memcpy, in a third of the time. */
export const copySharedInNode: CopyBytes = (from, start, to, at, length) => {
  const bytes = from.subarray(start, start + length);
  if (length < FEWEST_BYTES) to.set(bytes, at);
  else Buffer.prototype.fill.call(to, bytes, at, at + length);
};
