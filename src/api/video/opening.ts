import { throwIfAborted } from '../../core/async/abort.js';
import { KilnError } from '../../core/errors.js';
import { parseOptions } from '../../core/parameters.js';
import { identify } from '../../formats/signatures.js';
import { type ByteFile, readPart } from '../../formats/video/byte-file.js';
import { identifyVideo, VIDEO_HEAD_BYTES, type VideoFormat } from '../../formats/video/video-formats.js';
import type { Session } from '../../runtime/session.js';
import { readContainer } from './container/reading.js';
import { OPEN_VIDEO_OPTIONS } from './options.js';
import { type StoredVideo, VideoReading } from './reading.js';
import { bytesOfSource, fileOfBlob, PipeReader } from './sources.js';
import { KilnVideo } from './video.js';
import { readY4mFile, readY4mPipe } from './y4m/reading.js';

export interface OpenedVideo extends Omit<StoredVideo, 'clip'> {
  readonly video: KilnVideo;
  readonly name: string;
  readonly format: VideoFormat;
}

export async function openVideo(session: Session, source: unknown, options: unknown): Promise<KilnVideo> {
  const { signal } = parseOptions('openVideo', OPEN_VIDEO_OPTIONS, options);
  throwIfAborted(signal);
  return (await readVideo(session, await bytesOfSource(session, source, signal), options)).video;
}

export async function readVideo(
  session: Session,
  bytes: ByteFile | PipeReader,
  options: unknown,
  onWarning = session.settings.onWarning,
): Promise<OpenedVideo> {
  const { name } = bytes;
  const reading = new VideoReading(session, name, parseOptions('openVideo', OPEN_VIDEO_OPTIONS, options), onWarning);
  const { signal } = reading.settings;
  try {
    const head = await headOf(bytes, signal);
    const format = identifyVideo(head) ?? refuse(name, head);
    const { clip, ...stored } = await readAs(format, bytes, reading);
    throwIfAborted(signal);
    return { ...stored, name, format, video: new KilnVideo(session, clip) };
  } catch (error) {
    if (bytes instanceof PipeReader) bytes.close();
    throw error;
  }
}

export function headOf(bytes: ByteFile | PipeReader, signal?: AbortSignal): Promise<Uint8Array> {
  return bytes instanceof PipeReader ? bytes.peek(VIDEO_HEAD_BYTES, signal) : readPart(bytes, 0, VIDEO_HEAD_BYTES);
}

async function readAs(format: VideoFormat, bytes: ByteFile | PipeReader, reading: VideoReading): Promise<StoredVideo> {
  if (format === 'y4m') return bytes instanceof PipeReader ? readY4mPipe(bytes, reading) : readY4mFile(bytes, reading);
  // A container's index may lie at its end.
  const file = bytes instanceof PipeReader ? fileOfBlob(await bytes.rest(reading.settings.signal), bytes.name) : bytes;
  return readContainer(file, format, reading);
}

function refuse(name: string, head: Uint8Array): never {
  const expected = 'expected MP4, MOV, WebM, MKV or Y4M';
  if (head.length === 0) throw new KilnError('damaged-file', `${name} is empty: ${expected}`);
  const signature = identify(head);
  const kind = signature ? signature.title : 'in an unknown format';
  const advice = signature && signature.reader !== 'none' ? ', which is for open and openAnimation' : '';
  throw new KilnError('unsupported-format', `${name} is ${kind}${advice}: ${expected}`);
}
