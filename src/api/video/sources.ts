// From whatever a caller gives as a video to its bytes: a file that can be read anywhere, or a pipe.
import { unlessAborted } from '../../core/async/abort.js';
import { ignore } from '../../core/async/promises.js';
import { asKilnError, KilnError, show } from '../../core/errors.js';
import { bytesOf } from '../../core/memory.js';
import { invalidParameter } from '../../core/parameters.js';
import { checkFileSize, DEFAULT_MAX_FILE_BYTES } from '../../formats/file-checks.js';
import type { ByteFile, BytePipe } from '../../formats/video/byte-file.js';
import type { Session } from '../../runtime/session.js';

export async function bytesOfSource(
  { platform, settings: { maxFileBytes = Number.POSITIVE_INFINITY } }: Session,
  source: unknown,
  signal?: AbortSignal,
): Promise<ByteFile | PipeReader> {
  let bytes: ByteFile | BytePipe;
  if (typeof source === 'string' && source)
    bytes = await (await platform.loadVideo()).openFile(source, maxFileBytes, signal);
  // A Blob is a copy. Frames are decoded later, by when the caller may have reused its bytes.
  else if (ArrayBuffer.isView(source)) bytes = fileOfBlob(blobOf([bytesOf(source).slice()]), 'the data');
  else if (source instanceof ArrayBuffer) bytes = fileOfBlob(new Blob([source]), 'the data');
  else if (source instanceof Blob) bytes = fileOfBlob(source, (source as File).name ?? 'the Blob');
  else if (source instanceof ReadableStream && !source.locked) bytes = pipeOfStream(source, 'the stream');
  else if (Symbol.asyncIterator in Object(source) && !(source instanceof ReadableStream))
    bytes = pipeOfIterable(source as AsyncIterable<unknown>, 'the stream');
  else throw invalidParameter('openVideo', 'the source', 'a path, bytes, a Blob or a stream', source);
  if ('next' in bytes) return new PipeReader(bytes, maxFileBytes);
  checkFileSize(bytes.name, bytes.size, maxFileBytes);
  return bytes;
}

function blobOf(parts: Uint8Array[]): Blob {
  return new Blob(parts as Uint8Array<ArrayBuffer>[]);
}

export function fileOfBlob(blob: Blob, name: string): ByteFile {
  async function read(position: number, into: Uint8Array): Promise<void> {
    try {
      into.set(new Uint8Array(await blob.slice(position, position + into.length).arrayBuffer()));
    } catch (error) {
      throw asKilnError(error, 'read-failed', `cannot read ${name}`);
    }
  }
  return { name, size: blob.size, read };
}

function pipeOfStream(stream: ReadableStream, name: string): BytePipe {
  const reader = stream.getReader();
  return { name, next: () => reader.read(), close: () => reader.cancel() };
}

/** Node's streams are destroyed, since their iterators put off a `return` until the read that is waiting has ended. */
export function pipeOfIterable(source: AsyncIterable<unknown> & { destroy?(): unknown }, name: string): BytePipe {
  const chunks = source[Symbol.asyncIterator]();
  return {
    name,
    next: async () => chunks.next(),
    close: () => (source.destroy ? source.destroy() : chunks.return?.()),
  };
}

/** Takes a pipe's bytes in pieces of any length. */
export class PipeReader {
  readonly name: string;
  readonly #pipe: BytePipe;
  readonly #maxBytes: number;
  #unread: Uint8Array = new Uint8Array();
  #received = 0;

  constructor(pipe: BytePipe, maxBytes = Number.POSITIVE_INFINITY) {
    this.name = pipe.name;
    this.#pipe = pipe;
    this.#maxBytes = maxBytes;
  }

  /** Gives how many bytes there were, which is fewer only at the end. */
  async fill(into: Uint8Array, signal?: AbortSignal): Promise<number> {
    let filled = 0;
    while (filled < into.length && (this.#unread.length > 0 || (await this.#receive(signal)))) {
      const part = this.#unread.subarray(0, into.length - filled);
      into.set(part, filled);
      filled += part.length;
      this.#unread = this.#unread.subarray(part.length);
    }
    return filled;
  }

  /** The next bytes, which stay to be read. */
  async peek(length: number, signal?: AbortSignal): Promise<Uint8Array> {
    const room = new Uint8Array(length);
    const bytes = room.subarray(0, await this.fill(room, signal));
    const rest = this.#unread;
    this.#unread = new Uint8Array(bytes.length + rest.length);
    this.#unread.set(bytes);
    this.#unread.set(rest, bytes.length);
    return bytes;
  }

  /** All that is left, which is then held in memory, and so has a limit by default. */
  async rest(signal?: AbortSignal): Promise<Blob> {
    const maxBytes = Number.isFinite(this.#maxBytes) ? this.#maxBytes : DEFAULT_MAX_FILE_BYTES;
    const parts: Uint8Array[] = [];
    do {
      checkFileSize(this.name, this.#received, maxBytes);
      parts.push(this.#unread.slice());
    } while (await this.#receive(signal));
    return blobOf(parts);
  }

  close(): void {
    void Promise.resolve(this.#pipe.close()).catch(ignore);
  }

  async #receive(signal: AbortSignal | undefined): Promise<boolean> {
    const { done, value } = await unlessAborted(this.#pipe.next(), signal).catch((error) =>
      Promise.reject(asKilnError(error, 'read-failed', `cannot read ${this.name}`)),
    );
    if (done) return false;
    if (!ArrayBuffer.isView(value))
      throw new KilnError('read-failed', `${this.name} must give bytes, got ${show(value)}`);
    this.#unread = bytesOf(value);
    this.#received += value.byteLength;
    checkFileSize(this.name, this.#received, this.#maxBytes);
    return true;
  }
}
