import { KilnError, show } from '../core/errors.js';
import { allocateBytes, bytesOf, viewAs } from '../core/memory.js';
import { boolean, choice, invalidParameter, parseOptions, satisfying } from '../core/parameters.js';
import {
  checkPixelCount,
  formatOf,
  isOpaque,
  PIXEL_ARRAYS,
  PIXEL_FORMATS,
  type Picture,
  type PixelArrays,
  type PixelFormat,
  type Pixels,
} from '../core/pixels.js';
import { type ImageNode, sourceNode } from '../graph/nodes.js';
import { hostBytes } from '../graph/types.js';
import { convertFormat } from '../kernels/convert/convert.js';
import type { Reading } from './session.js';

export type PixelData = Uint8Array | Uint8ClampedArray | Uint16Array | Float32Array;

/** RGBA with straight alpha, as in `ImageData`. The array's type gives the format. */
export interface PixelSource {
  readonly width: number;
  readonly height: number;
  readonly data: PixelData;
}

export interface FromPixelsOptions {
  /** With false, the image uses the caller's array, which must not change while the image is in use. */
  copy?: boolean;
}

export interface PixelsOptions<Format extends PixelFormat = PixelFormat> {
  /** By default that of `into`, or else the image's own. */
  format?: Format;
  /** An array of the right length to fill. Reusing one saves more time than a light filter takes. */
  into?: PixelData;
}

const PIXEL_DATA = 'a Uint8Array, Uint8ClampedArray, Uint16Array or Float32Array';

const FROM_PIXELS_OPTIONS = { copy: boolean('Whether to copy the data.').default(true) };

const PIXELS_OPTIONS = {
  format: choice(PIXEL_FORMATS, 'The type of the result.').optional(),
  into: satisfying<PixelData>('array', PIXEL_DATA, 'The array to fill.', (it) => formatOf(it) !== undefined).optional(),
};

export function nodeOfPicture({ width, height, data, opaque, gray }: Picture): ImageNode {
  return sourceNode({ kind: 'image', width, height, format: formatOf(data), opaque, gray }, data);
}

export function nodeOfPixels(source: PixelSource, options: unknown, maxPixels: number): ImageNode {
  const { copy } = parseOptions('fromPixels', FROM_PIXELS_OPTIONS, options);
  if (typeof source !== 'object' || source === null)
    throw invalidPixels(`expected { width, height, data }, got ${show(source)}`);
  const { width, height } = source;
  for (const [name, side] of Object.entries({ width, height })) {
    if (!Number.isInteger(side) || side < 1)
      throw invalidPixels(`${name} must be a whole number from 1 up, got ${show(side)}`);
  }
  const format = formatOf(source.data);
  if (!format) throw invalidPixels(`data must be ${PIXEL_DATA}, got ${show(source.data)}`);
  checkPixelCount('fromPixels', width, height, maxPixels);
  if (source.data.length !== 4 * width * height) {
    throw invalidPixels(
      `data must have a length of ${4 * width * height} for ${width}×${height} RGBA, got ${source.data.length}`,
    );
  }
  const bytes = copy ? allocateBytes(source.data.byteLength) : bytesOf(source.data);
  if (copy) bytes.set(bytesOf(source.data));
  const data = pixelArray(format, bytes);
  return nodeOfPicture({ width, height, data, opaque: isOpaque(data), gray: false });
}

export function readPixels(image: ImageNode, options: unknown): Reading<Pixels> {
  const { into, format = formatOf(into) ?? image.type.format } = parseOptions('pixels', PIXELS_OPTIONS, options);
  const { width, height } = image.type;
  if (into && formatOf(into) !== format) throw invalidParameter('pixels', 'into', `an array of ${format}`, into);
  if (into && into.length !== 4 * width * height) {
    throw invalidParameter(
      'pixels',
      'the length of into',
      `${4 * width * height} for ${width}×${height} RGBA`,
      into.length,
    );
  }
  const node = convertFormat(image, format);
  const bytes = into ? bytesOf(into) : allocateBytes(hostBytes(node.type));
  const data = into instanceof PIXEL_ARRAYS[format] ? (into as Pixels['data']) : pixelArray(format, bytes);
  return { targets: [{ node, into: bytes }], finish: () => ({ width, height, data }) };
}

function pixelArray(format: PixelFormat, bytes: Uint8Array): PixelArrays[PixelFormat] {
  return viewAs<PixelArrays[PixelFormat]>(PIXEL_ARRAYS[format], bytes);
}

function invalidPixels(message: string): KilnError {
  return new KilnError('invalid-pixels', `fromPixels: ${message}`);
}
