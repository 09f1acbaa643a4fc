import { pipeOfIterable } from '../api/video/sources.js';
import { ignore } from '../core/async/promises.js';
import { KilnError, reasonOf } from '../core/errors.js';
import type { ByteFile, BytePipe } from '../formats/video/byte-file.js';
import type { Mediabunny, VideoPlatform } from '../runtime/video-platform.js';
import { sampleMakerOf } from './codecs/encoder-samples.js';
import { registerThreadedDecoder } from './codecs/threaded-decoder.js';
import { fillFrom, readFailure, withPendingFile } from './files.js';
import { open, stat } from './fs.js';

const INSTALL_CODECS = 'npm install @mediabunny/server';

export const videoPlatform: VideoPlatform = {
  openFile,
  streamFile: (path, options, write) => withPendingFile(path, (file) => write(file).then(() => file.commit(options))),
  loadMediabunny,
};

let loaded: Mediabunny | undefined;

async function loadMediabunny(purpose: string): Promise<Mediabunny> {
  try {
    const server = await import('@mediabunny/server');
    const [mediabunny, av] = [await import('mediabunny'), await import('node-av')];
    if (loaded) return loaded;
    registerThreadedDecoder(mediabunny, server, av);
    // Looking for hardware codecs makes their drivers print to stderr.
    server.registerMediabunnyServer({ hardwareContext: null });
    av.Log.setLevel(av.AV_LOG_QUIET);
    mediabunny.Logging.level = mediabunny.LogLevel.Silent;
    loaded = { ...mediabunny, makeSample: sampleMakerOf(mediabunny, server, av) };
    return loaded;
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code?.endsWith('MODULE_NOT_FOUND');
    const state = isMissing ? 'are not installed' : `did not load (${reasonOf(error)})`;
    const message = `${purpose} needs video codecs, which ${state}; add them with "${INSTALL_CODECS}", or use Y4M`;
    throw new KilnError('unsupported-format', message, { cause: error });
  }
}

/** Each read opens the file anew, so that a video needs no closing. */
async function openFile(path: string): Promise<ByteFile | BytePipe> {
  const fail = (error: unknown): Promise<never> => Promise.reject(readFailure(path, error));
  const first = await stat(path).catch(fail);
  if (!first.isFile()) return pipeOfIterable(readInChunks(path), path);
  async function read(position: number, into: Uint8Array): Promise<void> {
    const file = await open(path);
    try {
      const [now, filled] = await Promise.all([file.stat(), fillFrom(file, into, position)]);
      // A file that is still being recorded grows, and what there was of it stays.
      const isSame = now.ino === first.ino && (now.size > first.size || now.mtimeMs === first.mtimeMs);
      if (!isSame || filled < into.length) throw new Error('it has changed since it was opened');
    } finally {
      await file.close().catch(ignore);
    }
  }
  return { name: path, size: first.size, read: (position, into) => read(position, into).catch(fail) };
}

async function* readInChunks(path: string): AsyncGenerator<Uint8Array> {
  try {
    yield* (await open(path)).createReadStream();
  } catch (error) {
    throw readFailure(path, error);
  }
}
