// Shared memory for sources, which workers can read without the calling thread's help. Nothing says when a source is
// no longer needed, so its memory comes back when it is collected.
import { allocateBytes, CAN_SHARE, copyAll, isShared, sizeClass } from '../core/memory.js';
import type { SourceNode } from '../graph/nodes.js';

/** Smaller sources are packed in about the time that a worker takes to answer. */
const FEWEST_BYTES = 2 ** 20;
/** Shared memory does not hasten a collection. Past this, sources get ordinary memory, which does. */
const MOST_BYTES = 2 ** 28;

export class SourceMemory {
  #idle: ArrayBufferLike[] = [];
  #bytes = 0;
  readonly #collected = new FinalizationRegistry<ArrayBufferLike>((buffer) => this.#idle.push(buffer));
  /** With no copy, the source has been used once. */
  readonly #copies = new WeakMap<SourceNode, Uint8Array | undefined>();

  /** It holds junk. There is none for a source that is small, or where too much is on loan. */
  lend(byteLength: number): Uint8Array | undefined {
    const buffer = CAN_SHARE && byteLength >= FEWEST_BYTES ? this.#find(sizeClass(byteLength)) : undefined;
    if (!buffer) return undefined;
    // A clone is another handle on the same memory, and lives exactly as long as any view that is made on it.
    const handle = structuredClone(buffer);
    this.#collected.register(handle, buffer);
    return new Uint8Array(handle, 0, byteLength);
  }

  /** A source in ordinary memory is copied at its second use. One use would not repay the copy. */
  bytesOf(source: SourceNode): Uint8Array {
    const { bytes } = source;
    if (isShared(bytes)) return bytes;
    let copy = this.#copies.get(source);
    if (!copy && this.#copies.has(source)) {
      copy = this.lend(bytes.length);
      if (copy) copyAll(bytes, copy);
    }
    this.#copies.set(source, copy);
    return copy ?? bytes;
  }

  #find(size: number): ArrayBufferLike | undefined {
    const found = this.#idle.findLastIndex(({ byteLength }) => byteLength === size);
    if (found >= 0) return this.#idle.splice(found, 1)[0];
    while (this.#bytes + size > MOST_BYTES && this.#idle.length > 0)
      this.#bytes -= (this.#idle.shift() as ArrayBufferLike).byteLength;
    if (this.#bytes + size > MOST_BYTES) return undefined;
    const { buffer } = allocateBytes(size, true);
    this.#bytes += size;
    return buffer;
  }
}
