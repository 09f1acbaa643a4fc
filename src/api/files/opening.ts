import { type Abortable, signalParameter, throwIfAborted } from '../../core/async/abort.js';
import { ignore } from '../../core/async/promises.js';
import type { ColorSpace } from '../../core/color-spaces.js';
import { asKilnError, isPlainObject, KilnError } from '../../core/errors.js';
import { bytesOf } from '../../core/memory.js';
import { boolean, integer, invalidParameter, Parameter, parseOptions, type ValuesOf } from '../../core/parameters.js';
import type { Size } from '../../core/region.js';
import { checkFileSize, DEFAULT_MAX_FILE_BYTES } from '../../formats/file-checks.js';
import type { Metadata } from '../../formats/header.js';
import { identify } from '../../formats/signatures.js';
import type { ImageNode } from '../../graph/nodes.js';
import { applyLookup, lookupOf } from '../../kernels/color/lut/lut.js';
import { convertColors } from '../../kernels/color/space/transform-light.js';
import type { LoadedFile } from '../../runtime/codecs.js';
import type { Session } from '../../runtime/session.js';
import { isOpenVideoFrame, type VisualSource } from '../canvas/canvas.js';
import { nodeOfPicture, WANTED_SPACE } from '../image/pixel-io.js';
import { type DecodedPicture, decodeFile, type Reading } from './decoding.js';

/** A path, a file's bytes, or a Blob. */
export type FileSource = string | Uint8Array | ArrayBuffer | Blob;

export interface OpenOptions extends Abortable {
  /**
   * The size that is needed, once the picture is upright. A JPEG or WebP several times that size is decoded smaller,
   * which is faster, but never smaller than this. Follow it with `resize`.
   */
  shrinkTo?: { width?: number; height?: number };
  /** The space to convert to; by default `srgb`. With `keep`, it is the file's own or the smallest that holds that. */
  colorSpace?: ColorSpace | 'keep';
  /** Opens what there is of a damaged or cut-off file, with a warning. */
  partial?: boolean;
  /** Accepts an SVG too, and draws it at this size. One side keeps its shape, and `true` is its own size. */
  svg?: boolean | { width?: number; height?: number };
}

const SIDE = integer(1, 2 ** 30).optional();

export const READING_OPTIONS = {
  colorSpace: WANTED_SPACE,
  partial: boolean().default(false),
};

function sides(name: string, input: unknown): Partial<Size> | undefined {
  return isPlainObject(input) ? parseOptions(`open: ${name}`, { width: SIDE, height: SIDE }, input) : undefined;
}

export const SVG_OPTION = new Parameter<OpenOptions['svg']>(
  { kind: 'size', expected: 'true, false, or { width, height } or one of them' },
  (input) => (typeof input === 'boolean' ? input : sides('svg', input)),
).optional();

const OPEN_OPTIONS = {
  ...READING_OPTIONS,
  shrinkTo: new Parameter({ kind: 'size', expected: '{ width, height }, or one of them' }, (input) =>
    sides('shrinkTo', input),
  ).optional(),
  svg: SVG_OPTION,
  signal: signalParameter,
};

/** Reads and decodes a file when its turn comes. */
export function openFile(
  session: Session,
  source: FileSource | VisualSource,
  options: unknown,
): Promise<{ node: ImageNode; metadata?: Metadata }> {
  const { signal, ...settings } = parseOptions('open', OPEN_OPTIONS, options);
  throwIfAborted(signal);
  if (isOpenVideoFrame(source)) return openVideoFrame(session, (source as VideoFrame).clone(), settings, signal);
  return openPicture(session, source, settings, signal);
}

type OpenSettings = Omit<ValuesOf<typeof OPEN_OPTIONS>, 'signal'>;

/** Takes the frame's planes where it can, and then closes it. */
async function openVideoFrame(
  session: Session,
  frame: VideoFrame,
  settings: OpenSettings,
  signal: AbortSignal | undefined,
): Promise<{ node: ImageNode }> {
  try {
    const node = await (await import('../image/video-frames.js')).nodeOfFramePlanes(
      session,
      frame,
      settings.colorSpace,
    );
    throwIfAborted(signal);
    return node ? { node } : await openPicture(session, frame, settings, signal);
  } finally {
    frame.close();
  }
}

function openPicture(
  session: Session,
  source: FileSource | VisualSource,
  settings: OpenSettings,
  signal: AbortSignal | undefined,
): Promise<{ node: ImageNode; metadata?: Metadata }> {
  // A canvas or a video cannot wait for its turn, since it may show something else by then.
  const captured = session.platform.capture?.(source, session.settings.maxPixels, settings.colorSpace);
  captured?.catch(ignore);
  return session.admit(async () => {
    const picture: DecodedPicture = await (captured ??
      decodeFileOrSvg(session, await loadFile(session, 'open', source as FileSource, signal), settings));
    throwIfAborted(signal);
    for (const warning of picture.warnings ?? []) session.settings.onWarning(warning);
    return { node: nodeOfFile(picture, settings.colorSpace), metadata: picture.metadata };
  }, signal);
}

export async function decodeFileOrSvg(
  session: Session,
  file: LoadedFile,
  { svg, ...reading }: Reading & Pick<OpenOptions, 'svg'>,
): Promise<DecodedPicture> {
  // Only some SVG can be told by its first bytes.
  if (!svg || (identify(file.bytes)?.format ?? 'svg') !== 'svg') return decodeFile(session, file, reading);
  return (await import('../painting/svg.js')).drawSvg(session, file, svg === true ? {} : svg);
}

export function nodeOfFile(picture: DecodedPicture, wanted: OpenOptions['colorSpace'] = 'srgb'): ImageNode {
  const { colorimetry, colorSpace = 'srgb' } = picture;
  const stored = nodeOfPicture(picture);
  const image = colorimetry?.table
    ? applyLookup(stored, 'profile', lookupOf({ curves: colorimetry.table }), [1, 1, 1])
    : stored;
  return convertColors(image, wanted === 'keep' ? colorSpace : wanted, colorimetry);
}

export async function loadFile(
  { platform, settings }: Session,
  action: string,
  source: FileSource,
  signal?: AbortSignal,
): Promise<LoadedFile> {
  const maxBytes = settings.maxFileBytes ?? DEFAULT_MAX_FILE_BYTES;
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
