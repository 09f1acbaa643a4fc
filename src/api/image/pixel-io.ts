import { type Abortable, signalParameter } from '../../core/async/abort.js';
import { asRgba, expandToRgba, type Samples } from '../../core/channels.js';
import { COLOR_SPACES, type ColorSpace } from '../../core/color-spaces.js';
import { KilnError, show } from '../../core/errors.js';
import type { Channels } from '../../core/layout.js';
import { pixelBytes, SAMPLE_ARRAYS } from '../../core/layout.js';
import { bytesOf, copyRows, type Rows } from '../../core/memory.js';
import { boolean, choice, invalidParameter, parseOptions, satisfying } from '../../core/parameters.js';
import {
  checkPixelCount,
  formatOf,
  PIXEL_FORMATS,
  type Picture,
  type PixelFormat,
  type Pixels,
  pixelArray,
} from '../../core/pixels.js';
import type { Size } from '../../core/region.js';
import { type ImageNode, type SourceNode, sourceNode, withChannels } from '../../graph/nodes.js';
import type { ImageType } from '../../graph/types.js';
import { rgbaOf } from '../../graph/types.js';
import { convertFormat } from '../../kernels/color/convert.js';
import type { PreparedRequest, Session } from '../../runtime/session.js';

export type PixelData = Uint8Array | Uint8ClampedArray | Uint16Array | Float32Array;

/** By default RGBA with straight alpha, as in `ImageData`. The array's type gives the format. */
export interface PixelSource {
  readonly width: number;
  readonly height: number;
  readonly data: PixelData;
  /** 1 for grey, 2 for grey and alpha, 3 for RGB, or 4, the default, for RGBA. */
  readonly channels?: number;
  /** The bytes from the start of one row to the start of the next, where rows are padded. */
  readonly stride?: number;
  /** By default `srgb`. */
  readonly colorSpace?: ColorSpace;
}

export interface FromPixelsOptions {
  /** With false, unpadded RGBA is used where it lies, and must not change while the image is in use. */
  copy?: boolean;
  /** A promise that every alpha is 1, which saves looking, and lets filters skip alpha. */
  opaque?: boolean;
}

export interface PixelsOptions<Format extends PixelFormat = PixelFormat> extends Abortable {
  /** By default that of `into`, or else the image's own. */
  format?: Format;
  /** An array of the right length to fill. Reusing one saves more time than a light filter takes. */
  into?: PixelData;
}

const PIXEL_DATA = 'a Uint8Array, Uint8ClampedArray, Uint16Array or Float32Array';

const BAND_BYTES = 2 ** 18;

const LAYOUTS: ReadonlyMap<number, string> = new Map([
  [1, 'grey'],
  [2, 'grey and alpha'],
  [3, 'RGB'],
  [4, 'RGBA'],
]);

/** The option that says which space a source is converted to. */
export const WANTED_SPACE = choice([...COLOR_SPACES, 'keep']).default('srgb');

const FROM_PIXELS_OPTIONS = {
  copy: boolean().default(true),
  opaque: boolean().default(false),
};

const PIXELS_OPTIONS = {
  format: choice(PIXEL_FORMATS).optional(),
  into: satisfying<PixelData>('array', PIXEL_DATA, (it) => formatOf(it) !== undefined).optional(),
  signal: signalParameter,
};

export function nodeOfPicture(picture: Picture): SourceNode<ImageType> {
  const { data, channels } = picture;
  return sourceNode({ ...rgbaOf(picture, formatOf(data), picture), channels }, data);
}

/** The picture that some bytes of an image's type hold. */
export function pictureOf(type: ImageType, bytes: Uint8Array): Picture {
  return { ...(type as ImageType & Pick<Picture, 'colorSpace'>), data: pixelArray(type.format as PixelFormat, bytes) };
}

export function nodeOfPixels(session: Session, source: PixelSource, options: unknown): ImageNode {
  const { copy, opaque } = parseOptions('fromPixels', FROM_PIXELS_OPTIONS, options);
  const { format, samples } = parseSource(source, session.settings.maxPixels);
  const { width, height, pitch } = samples;
  const channels = samples.channels === 2 ? 4 : (samples.channels as Channels);
  const rowBytes = width * pixelBytes({ format, channels });
  const from = { bytes: bytesOf(source.data), pitch: pitch * source.data.BYTES_PER_ELEMENT };
  const staysPut = !copy && samples.channels === 4 && from.pitch === rowBytes;
  const bytes = staysPut ? from.bytes.subarray(0, rowBytes * height) : session.allocateInternal(rowBytes * height);
  const data = pixelArray(format, bytes);
  const colorSpace = COLOR_SPACES.find((it) => it === (source.colorSpace ?? 'srgb'));
  if (!colorSpace) {
    const expected = `expected a colorSpace of ${COLOR_SPACES.join(', ')}, got ${show(source.colorSpace)}`;
    session.settings.onWarning(`fromPixels: ${expected}; it is taken as srgb`);
  }
  const nodeOf = (opaque: boolean): SourceNode<ImageType> =>
    nodeOfPicture({ width, height, channels, data, opaque, gray: samples.channels < 3, colorSpace });
  if (channels !== samples.channels) return nodeOf(session.isOpaque(expandToRgba(samples, data)) || opaque);
  if (channels === 4 && !opaque) return withOpacityFound(session, nodeOf(false), staysPut ? undefined : from);
  if (!staysPut) copyRows(from, { bytes, pitch: rowBytes }, rowBytes, height);
  return nodeOf(true);
}

/**
 * Looks at the alpha of RGBA pixels, which it first copies `from` elsewhere if that is given. It goes band by band, and
 * stages each for a GPU while it is in the cache, so that the pixels are read from memory only once.
 */
function withOpacityFound(session: Session, node: SourceNode<ImageType>, from?: Rows): ImageNode {
  const { bytes, type } = node;
  const pitch = bytes.length / type.height;
  const bandRows = Math.ceil(BAND_BYTES / pitch);
  const stage = session.backend.stageAhead?.(node);
  let opaque = true;
  for (let top = 0; top < type.height && (opaque || from); top += bandRows) {
    const bottom = Math.min(top + bandRows, type.height);
    const band = { bytes: bytes.subarray(top * pitch, bottom * pitch), pitch };
    if (from) copyRows({ bytes: from.bytes.subarray(top * from.pitch), pitch: from.pitch }, band, pitch, bottom - top);
    stage?.(bottom);
    opaque &&= session.isOpaque(pixelArray(type.format as PixelFormat, band.bytes));
  }
  return { ...node, type: { ...type, opaque } };
}

/** The size of what a caller gives `owner`, which should be an object like `shape`. */
export function checkSize(owner: string, source: Size, shape: string, maxPixels: number): Size {
  if (typeof source !== 'object' || source === null)
    throw invalidPixels(`expected ${shape}, got ${show(source)}`, owner);
  const checked = (name: string, side: number): number => {
    if (Number.isInteger(side) && side >= 1) return side;
    throw invalidPixels(`${name} must be a whole number from 1 up, got ${show(side)}`, owner);
  };
  const width = checked('width', source.width);
  const height = checked('height', source.height);
  checkPixelCount(owner, width, height, maxPixels);
  return { width, height };
}

function parseSource(source: PixelSource, maxPixels: number): { format: PixelFormat; samples: Samples } {
  const { width, height } = checkSize('fromPixels', source, '{ width, height, data }', maxPixels);
  const { data, channels = 4, stride } = source;
  const format = formatOf(data);
  if (!format) throw invalidPixels(`data must be ${PIXEL_DATA}, got ${show(data)}`);
  const layout = LAYOUTS.get(channels);
  if (!layout) throw invalidPixels(`channels must be 1, 2, 3 or 4, got ${show(channels)}`);

  const [rowLength, valueBytes] = [width * channels, data.BYTES_PER_ELEMENT];
  const pitch = stride === undefined ? rowLength : stride / valueBytes;
  if (stride !== undefined && !(Number.isInteger(stride) && Number.isInteger(pitch) && pitch >= rowLength)) {
    const expected = `a multiple of ${valueBytes} from ${rowLength * valueBytes} up, in bytes`;
    throw invalidPixels(`stride must be ${expected}, got ${show(stride)}`);
  }
  const length = pitch * (height - 1) + rowLength;
  if (stride === undefined ? data.length !== length : data.length < length) {
    const expected = `${stride === undefined ? '' : 'at least '}${length} for ${width}×${height} ${layout}`;
    const fitting = data.length / (width * height);
    const advice = LAYOUTS.has(fitting) ? `; for ${LAYOUTS.get(fitting)}, give channels: ${fitting}` : '';
    throw invalidPixels(`data must have a length of ${expected}, got ${data.length}${advice}`);
  }
  return { format, samples: { width, height, channels, pitch, data } };
}

export function preparePixels(session: Session, image: ImageNode, options: unknown): PreparedRequest<Pixels> {
  const {
    into,
    signal,
    format = formatOf(into) ?? (image.type.format as PixelFormat),
  } = parseOptions('pixels', PIXELS_OPTIONS, options);
  const { width, height, colorSpace } = image.type;
  if (into && formatOf(into) !== format) throw invalidParameter('pixels', 'into', `an array of ${format}`, into);
  if (into && into.length !== 4 * width * height) {
    throw invalidParameter(
      'pixels',
      'the length of into',
      `${4 * width * height} for ${width}×${height} RGBA`,
      into.length,
    );
  }
  const stored = convertFormat(image, format);
  const bytes = into ? bytesOf(into) : session.allocate(width * height * pixelBytes({ format, channels: 4 }));
  const data = into instanceof SAMPLE_ARRAYS[format] ? (into as Pixels['data']) : pixelArray(format, bytes);
  // Grey or RGB that is on the host already makes no trip to the backend.
  const narrow = stored.kind === 'source' && stored.type.channels < 4 && pictureOf(stored.type, stored.bytes);
  return {
    targets: narrow ? [] : [{ node: withChannels(stored, 4), into: bytes }],
    signal,
    finish() {
      if (narrow) asRgba(narrow, data);
      return { width, height, data, ...(colorSpace !== 'srgb' && { colorSpace: colorSpace as ColorSpace }) };
    },
  };
}

export function invalidPixels(message: string, owner = 'fromPixels'): KilnError {
  return new KilnError('invalid-pixels', `${owner}: ${message}`);
}
