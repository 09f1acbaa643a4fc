const BLOCK_BYTES = 2 ** 20;

type Resizable = ArrayBuffer & { resize?(byteLength: number): void };

/**
 * Bytes that are written once and then read once, in order, where their length is not known beforehand. Reading gives
 * their memory back at once, so copying them into one array does not take twice their size.
 */
export class Spool {
  readonly #blocks: Uint8Array[] = [];
  #written = 0;
  #read = 0;

  get length(): number {
    return this.#written - this.#read;
  }

  write(bytes: Uint8Array): void {
    for (let from = 0; from < bytes.length; ) {
      const at = this.#written % BLOCK_BYTES;
      if (at === 0)
        this.#blocks.push(
          new Uint8Array(Reflect.construct(ArrayBuffer, [BLOCK_BYTES, { maxByteLength: BLOCK_BYTES }])),
        );
      const part = bytes.subarray(from, from + BLOCK_BYTES - at);
      this.#blocks[this.#blocks.length - 1].set(part, at);
      from += part.length;
      this.#written += part.length;
    }
  }

  /** Fills `target` with the next bytes. */
  read(target: Uint8Array): void {
    for (let to = 0; to < target.length; ) {
      const at = this.#read % BLOCK_BYTES;
      const part = this.#blocks[0].subarray(at, at + target.length - to);
      target.set(part, to);
      to += part.length;
      this.#read += part.length;
      if (this.#read % BLOCK_BYTES === 0) ((this.#blocks.shift() as Uint8Array).buffer as Resizable).resize?.(0);
    }
  }
}
