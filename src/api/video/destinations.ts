// Where a video goes as it is made: to a file, a stream or memory.
import { unlessAborted } from '../../core/async/abort.js';
import { ignore } from '../../core/async/promises.js';
import { asKilnError } from '../../core/errors.js';
import { allocateBytes } from '../../core/memory.js';
import type { ByteSink } from '../../formats/video/byte-file.js';
import type { FileBytes } from '../../runtime/codecs.js';
import type { Platform } from '../../runtime/platform.js';

/** Writes a whole file. */
export type Producer = (sink: ByteSink) => Promise<void>;

export async function produceBytes(platform: Platform, produce: Producer): Promise<FileBytes> {
  const parts: [bytes: Uint8Array, position: number][] = [];
  await produce({
    kind: 'memory',
    write: async (bytes, position) => void parts.push([new Uint8Array(bytes), position]),
  });
  const file = allocateBytes(parts.reduce((end, [bytes, position]) => Math.max(end, position + bytes.length), 0));
  for (const part of parts) file.set(...part);
  return (await platform.loadEncoders()).wrap(file as FileBytes);
}

export async function produceFile(
  platform: Platform,
  path: string,
  overwrite: boolean,
  produce: Producer,
): Promise<void> {
  const { streamFile } = await platform.loadVideo();
  if (streamFile) return streamFile(path, { overwrite }, produce);
  return platform.writeFile(path, await produceBytes(platform, produce), { overwrite });
}

/** After a failure the stream is aborted, so that its reader does not take what came for a whole file. */
export async function produceStream(
  stream: WritableStream<Uint8Array>,
  signal: AbortSignal | undefined,
  produce: Producer,
): Promise<void> {
  const writer = stream.getWriter();
  const awaited = (work: Promise<void>): Promise<void> =>
    unlessAborted(work, signal).catch((error) =>
      Promise.reject(asKilnError(error, 'write-failed', 'cannot write to the stream')),
    );
  try {
    await produce({ kind: 'pipe', write: (bytes) => awaited(writer.write(new Uint8Array(bytes))) });
    await awaited(writer.close());
  } catch (error) {
    writer.abort(error).catch(ignore);
    throw error;
  }
}
