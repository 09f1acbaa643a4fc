import { allocateBytes } from '../../core/memory.js';

const WIDEST_CODE = 12;
const MOST_CODES = 1 << WIDEST_CODE;
/** The widest minimum code size leaves room for this many codes that stand for one index each. */
export const MOST_LITERALS = MOST_CODES / 2;
/** The last string may run past the last pixel, and a copy past the end of its string. */
const SLACK_BYTES = MOST_CODES + 16;
/** From here on, one call into the engine is quicker than a loop. */
const LONG_STRING = 96;
const LARGEST_KEPT_WORKSPACE = 2 ** 24;

// Every string in the table has been written before, so an entry is only a place and a length in the output, and a
// code is one forward copy. The literals lie just ahead of the output, which makes them the same case.
const starts = new Int32Array(MOST_CODES);
const lengths = new Int32Array(MOST_CODES);
let keptWorkspace: Uint8Array = new Uint8Array(0);

/**
 * Decodes a frame's data: its minimum code size, and then sub-blocks. `literals` has the byte to write for each index.
 * The result is short of `count` where the data ends early or is damaged, and holds only until the next call.
 */
export function decodeLzw(data: Uint8Array, count: number, literals: Uint8Array): Uint8Array {
  const minCodeSize = data[0];
  if (!(minCodeSize >= 1 && minCodeSize < WIDEST_CODE)) return new Uint8Array(0);
  const codesStart = MOST_LITERALS + count + SLACK_BYTES;
  const memory = workspaceOf(codesStart + data.length + 4);
  memory.set(literals);
  memory.set(data, codesStart);
  const codesEnd = joinSubBlocks(memory, codesStart, codesStart + data.length);
  const end = expandCodes(memory, minCodeSize, codesStart, codesEnd, MOST_LITERALS + count);
  return memory.subarray(MOST_LITERALS, Math.min(end, MOST_LITERALS + count));
}

function workspaceOf(byteLength: number): Uint8Array {
  if (byteLength > LARGEST_KEPT_WORKSPACE) return allocateBytes(byteLength);
  if (byteLength > keptWorkspace.length) keptWorkspace = allocateBytes(2 ** Math.ceil(Math.log2(byteLength)));
  return keptWorkspace;
}

/** Closes up the length bytes, in place, so that the hot loop never meets one. Gives the new end. */
function joinSubBlocks(memory: Uint8Array, start: number, end: number): number {
  let to = start;
  for (let from = start + 1; from < end && memory[from] > 0; ) {
    const length = Math.min(memory[from], end - from - 1);
    memory.copyWithin(to, from + 1, from + 1 + length);
    from += 1 + length;
    to += length;
  }
  return to;
}

/** Gives the end of what it wrote. */
function expandCodes(
  memory: Uint8Array,
  minCodeSize: number,
  codesStart: number,
  codesEnd: number,
  end: number,
): number {
  const view = new DataView(memory.buffer);
  const clearCode = 1 << minCodeSize;
  for (let code = 0; code < clearCode; code++) starts[code] = code;
  lengths.fill(1, 0, clearCode).fill(0, clearCode, clearCode + 2);

  let codeSize = minCodeSize + 1;
  let nextCode = clearCode + 2;
  let at = codesStart;
  let bit = 0;
  let to = MOST_LITERALS;
  while (to < end) {
    const code = (view.getInt32(at, true) >> bit) & ((1 << codeSize) - 1);
    bit += codeSize;
    if (at + ((bit + 7) >> 3) > codesEnd || code >= nextCode) break;
    at += bit >> 3;
    bit &= 7;

    const from = starts[code];
    const length = lengths[code];
    if (length === 0) {
      if (code !== clearCode) break;
      codeSize = minCodeSize + 1;
      nextCode = clearCode + 2;
      continue;
    }
    if (length >= LONG_STRING) memory.copyWithin(to, from, from + length);
    else {
      // Copying more than is needed makes one round enough for most strings, so the branch is easy to predict.
      for (let i = 0; i < length; i += 16) {
        view.setInt32(to + i, view.getInt32(from + i, true), true);
        view.setInt32(to + i + 4, view.getInt32(from + i + 4, true), true);
        view.setInt32(to + i + 8, view.getInt32(from + i + 8, true), true);
        view.setInt32(to + i + 12, view.getInt32(from + i + 12, true), true);
      }
    }
    // The newest entry ends in the first byte of this very string, which was not there when the copy began.
    if (from + length > to) memory[to + length - 1] = memory[from];

    if (nextCode < MOST_CODES) {
      starts[nextCode] = to;
      lengths[nextCode] = length + 1;
      if (nextCode++ >= 1 << codeSize) codeSize++;
    }
    to += length;
  }
  return to;
}
