/** A file that is read in parts, since it may be larger than memory. It holds nothing open between reads. */
export interface ByteFile {
  readonly name: string;
  readonly size: number;
  /** Fills all of `into`, which must not reach past the end. */
  read(position: number, into: Uint8Array): Promise<void>;
}

/** Bytes that come once, in order. */
export interface BytePipe {
  readonly name: string;
  /** Like an iterator's. */
  next(): Promise<{ done?: boolean; value?: unknown }>;
  /** Tells the writer that no more is wanted, even while a read is waiting. */
  close(): unknown;
}

/** Where a file goes as it is made. */
export interface ByteSink {
  /** A pipe takes bytes only in order. */
  readonly kind: 'file' | 'memory' | 'pipe';
  /** The caller may reuse the bytes once this has resolved. */
  write(bytes: Uint8Array, position: number): Promise<void>;
}

/** Fewer than `length` bytes, where the file ends first. */
export async function readPart(file: ByteFile, position: number, length: number): Promise<Uint8Array> {
  const bytes = new Uint8Array(Math.max(0, Math.min(length, file.size - position)));
  await file.read(position, bytes);
  return bytes;
}
