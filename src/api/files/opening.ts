import { type Abortable, signalParameter, throwIfAborted } from '../../core/async/abort.js';
import { ignore } from '../../core/async/promises.js';
import { asKilnError, isPlainObject, KilnError } from '../../core/errors.js';
import { bytesOf } from '../../core/memory.js';
import { integer, invalidParameter, Parameter, parseOptions } from '../../core/parameters.js';
import { checkClaim, checkFileSize } from '../../formats/file-checks.js';
import { loadReader } from '../../formats/readers.js';
import { claimOf, identify } from '../../formats/signatures.js';
import type { DecodedPicture, DecoderSettings, LoadedFile, Platform } from '../../runtime/platform.js';
import type { Session } from '../../runtime/session.js';
import type { VisualSource } from '../canvas/canvas.js';

export type { LoadedFile };

/** A path, a file's bytes, or a Blob. */
export type FileSource = string | Uint8Array | ArrayBuffer | Blob;

export interface OpenOptions extends Abortable {
  /**
   * The size that is needed, once the picture is upright. A JPEG or WebP several times that size is decoded smaller,
   * which is faster, but never smaller than this. Follow it with `resize`.
   */
  shrinkTo?: { width?: number; height?: number };
}

export interface OpenedFile extends DecodedPicture {
  /** The file's format, such as `jpeg`. */
  readonly fileFormat: string;
}

const SIDE = integer(1, 2 ** 30).optional();

const OPEN_OPTIONS = {
  shrinkTo: new Parameter({ kind: 'size', expected: '{ width, height }, or one of them' }, (input) =>
    isPlainObject(input) ? parseOptions('open: shrinkTo', { width: SIDE, height: SIDE }, input) : undefined,
  ).optional(),
  signal: signalParameter,
};

const READABLE = 'JPEG, PNG, WebP, AVIF, TIFF, GIF, BMP or Netpbm';

/** Reads and decodes a file when its turn comes. */
export function openFile(
  session: Session,
  source: FileSource | VisualSource,
  options: unknown,
): Promise<DecodedPicture> {
  const { signal, ...settings } = parseOptions('open', OPEN_OPTIONS, options);
  throwIfAborted(signal);
  // A canvas or a video cannot wait for its turn, since it may show something else by then.
  const captured = session.platform.capture?.(source, session.settings.maxPixels);
  captured?.catch(ignore);
  return session.admit(async () => {
    const picture = await (captured ??
      decodeFile(session, await loadFile(session, 'open', source as FileSource, signal), settings));
    throwIfAborted(signal);
    return picture;
  }, signal);
}

export async function loadFile(
  { platform, settings }: Session,
  action: string,
  source: FileSource,
  signal?: AbortSignal,
): Promise<LoadedFile> {
  const maxBytes = settings.maxFileBytes;
  let file: LoadedFile;
  if (typeof source === 'string' && source)
    file = { bytes: await platform.readFile(source, maxBytes, signal), name: source };
  else if (ArrayBuffer.isView(source)) file = { bytes: bytesOf(source), name: 'the data' };
  else if (source instanceof ArrayBuffer) file = { bytes: new Uint8Array(source), name: 'the data' };
  else if (source instanceof Blob) file = await loadBlob(source, maxBytes);
  else throw invalidParameter(action, 'the source', 'a path, bytes or a Blob', source);
  throwIfAborted(signal);
  checkFileSize(file.name, file.bytes.length, maxBytes);
  return notEmpty(file, action === 'openLut' ? 'a .cube file' : undefined);
}

export function notEmpty(file: LoadedFile, expected = 'an image'): LoadedFile {
  if (file.bytes.length > 0) return file;
  throw new KilnError('damaged-file', `${file.name} is empty: expected ${expected}`);
}

async function loadBlob(blob: Blob & { name?: string }, maxBytes: number): Promise<LoadedFile> {
  const name = blob.name ?? 'the Blob';
  checkFileSize(name, blob.size, maxBytes);
  try {
    return { bytes: new Uint8Array(await blob.arrayBuffer()), name };
  } catch (error) {
    throw asKilnError(error, 'read-failed', `cannot read ${name}`);
  }
}

/** The content decides the format, never the name. */
export async function decodeFile(
  { platform, settings: { maxPixels } }: { platform: Pick<Platform, 'decode'>; settings: { maxPixels: number } },
  file: LoadedFile,
  { shrinkTo }: Pick<DecoderSettings, 'shrinkTo'> = {},
): Promise<OpenedFile> {
  const { bytes, name } = file;
  const signature = identify(bytes);
  if (!signature) throw new KilnError('unsupported-format', `${name} is not an image: expected ${READABLE}`);
  const { format, title, reader } = signature;
  const unreadable = `${name} is ${title}, which this install cannot read: expected ${READABLE}`;
  if (reader === 'none') throw new KilnError('unsupported-format', unreadable);
  if (reader === 'kiln') return { ...(await loadReader(format)).read(bytes, name, maxPixels), fileFormat: format };

  const claim = claimOf(bytes, format);
  if (claim) checkClaim(name, claim, bytes.length, maxPixels);
  try {
    return { ...(await platform.decode(file, format, { maxPixels, shrinkTo })), fileFormat: format };
  } catch (error) {
    if (error instanceof KilnError || reader === 'platform') {
      throw asKilnError(error, 'damaged-file', `${name} is damaged or cut off`);
    }
    throw new KilnError('unsupported-format', unreadable, { cause: error });
  }
}
