import { asKilnError } from './errors.js';

export function bytesOf(view: ArrayBufferView): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

interface TypedArrayClass<T> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
}

/** The same memory, read as another element type. */
export function viewAs<T>(type: TypedArrayClass<T>, view: ArrayBufferView): T {
  return new type(view.buffer as ArrayBuffer, view.byteOffset, view.byteLength / type.BYTES_PER_ELEMENT);
}

/** Pages that are not cross-origin isolated cannot share memory with their workers. */
export const CAN_SHARE = typeof SharedArrayBuffer !== 'undefined';

export function isShared(view: ArrayBufferView): boolean {
  return CAN_SHARE && view.buffer instanceof SharedArrayBuffer;
}

export function shareBytes(a: Uint8Array, b: Uint8Array): boolean {
  return a.buffer === b.buffer && a.byteOffset < b.byteOffset + b.length && b.byteOffset < a.byteOffset + a.length;
}

/** Zeroed host memory. `shared` is only a wish. */
export function allocateBytes(byteLength: number, shared = false): Uint8Array {
  return allocateWith(
    (length) => (shared && CAN_SHARE ? new SharedArrayBuffer(length) : new ArrayBuffer(length)),
    byteLength,
  );
}

export function allocateWith(allocate: (byteLength: number) => ArrayBufferLike, byteLength: number): Uint8Array {
  try {
    return new Uint8Array(allocate(byteLength));
  } catch (error) {
    throw asKilnError(error, 'out-of-memory', `cannot allocate ${formatBytes(byteLength)} of host memory`);
  }
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

const SMALLEST_CLASS = 4096;

/** Rounds up by at most an eighth, so that a pool can serve nearly equal sizes from the same buffers. */
export function sizeClass(byteLength: number): number {
  if (byteLength <= SMALLEST_CLASS) return SMALLEST_CLASS;
  return roundUp(byteLength, 2 ** (Math.floor(Math.log2(byteLength)) - 3));
}

export function formatBytes(byteLength: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, byteLength)) / 10));
  return `${Number((byteLength / 1024 ** power).toFixed(1))} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}

/** Rows that lie `pitch` bytes apart, from the start of `bytes`. */
export interface Rows {
  readonly bytes: Uint8Array;
  readonly pitch: number;
}

export type CopyBytes = (from: Uint8Array, start: number, to: Uint8Array, at: number, length: number) => void;

let copyShared: CopyBytes = copyInLine;

/** For a platform that has a quicker way to copy where either end is shared. It holds for the calling thread. */
export function copySharedWith(copy: CopyBytes): void {
  copyShared = copy;
}

export function copyRows(from: Rows, to: Rows, rowBytes: number, rowCount: number): void {
  const copy = isShared(from.bytes) || isShared(to.bytes) ? copyShared : copyBytes;
  if (from.pitch === rowBytes && to.pitch === rowBytes) copy(from.bytes, 0, to.bytes, 0, rowBytes * rowCount);
  else for (let row = 0; row < rowCount; row++) copy(from.bytes, row * from.pitch, to.bytes, row * to.pitch, rowBytes);
}

/** `to` is at least as long as `from`. */
export function copyAll(from: Uint8Array, to: Uint8Array): void {
  copyRows({ bytes: from, pitch: from.length }, { bytes: to, pitch: from.length }, from.length, 1);
}

function copyBytes(from: Uint8Array, start: number, to: Uint8Array, at: number, length: number): void {
  to.set(from.subarray(start, start + length), at);
}

const BOUNCE_BYTES = 2 ** 14;
/** Below this, two copies take longer than one of single bytes. */
const FEWEST_BOUNCED_BYTES = 256;
const bounce = new Uint8Array(BOUNCE_BYTES + 8);

/**
 * V8 copies shared memory a byte at a time unless both ends are alike modulo 8. So the bytes go through a small buffer,
 * where they can be moved into line.
 */
export function copyInLine(from: Uint8Array, start: number, to: Uint8Array, at: number, length: number): void {
  const [source, target] = [(from.byteOffset + start) % 8, (to.byteOffset + at) % 8];
  if (source === target || length < FEWEST_BOUNCED_BYTES) {
    copyBytes(from, start, to, at, length);
    return;
  }
  const first = isShared(from) ? source : target;
  const second = isShared(to) ? target : first;
  for (let done = 0; done < length; done += BOUNCE_BYTES) {
    const count = Math.min(BOUNCE_BYTES, length - done);
    copyBytes(from, start + done, bounce, first, count);
    if (first !== second) bounce.copyWithin(second, first, first + count);
    copyBytes(bounce, second, to, at + done, count);
  }
}
