import type { KilnEngine } from '../../api/engine.js';
import { loadFile, notEmpty } from '../../api/files/opening.js';
import { headOf } from '../../api/video/opening.js';
import { bytesOfSource, PipeReader, pipeOfIterable } from '../../api/video/sources.js';
import { IMAGE_NAME } from '../../batch/search.js';
import { type ConversionInput, sorted } from '../../batch/videos.js';
import { identifyVideo } from '../../formats/video/video-formats.js';
import { STANDARD_STREAM } from '../common.js';
import { UsageError } from '../terminal.js';

let stdin: PipeReader | undefined;

/** Reads a picture or an animation whole, and no more of a video than shows it to be one. */
export async function openInput({ session }: KilnEngine, path: string): Promise<ConversionInput> {
  if (IMAGE_NAME.test(path)) return sorted(await loadFile(session, 'open', path));
  const bytes =
    path === STANDARD_STREAM ? readStdin(session.settings.maxFileBytes) : await bytesOfSource(session, path);
  if (identifyVideo(await headOf(bytes))) return bytes;
  if (!(bytes instanceof PipeReader)) return loadFile(session, 'open', path);
  return notEmpty({ bytes: new Uint8Array(await (await bytes.rest()).arrayBuffer()), name: bytes.name });
}

function readStdin(maxBytes: number | undefined): PipeReader {
  if (process.stdin.isTTY) throw new UsageError('expected an image on stdin, got a terminal');
  stdin = new PipeReader(pipeOfIterable(process.stdin, 'stdin'), maxBytes);
  return stdin;
}

/** A video's pipe that was not read to its end would keep the process waiting. */
export function closeStdin(): void {
  stdin?.close();
}
