import { KilnError } from '../../core/errors.js';
import { choice, integer, invalidParameter, parseOptions } from '../../core/parameters.js';
import { checkPixelCount, PIXEL_FORMATS, type PixelFormat } from '../../core/pixels.js';
import type { ImageNode } from '../../graph/nodes.js';
import { type ArrayNodes, capacityOf } from '../../kernel-kit/array/array.js';
import { arrayToImage, elementsPerPixel, imageToArray } from '../../kernels/array/image/array-image.js';
import { convertFormat } from '../../kernels/color/convert.js';

export interface ToArrayOptions {
  /** Four elements a pixel (`rgba`, the default), one channel, or a whole u8 pixel in each u32 (`packed`). */
  channels?: 'rgba' | 'red' | 'green' | 'blue' | 'alpha' | 'luma' | 'packed';
  /** `f32` gives floats in 0..1, and the others give levels as u32. By default the image's own. */
  format?: PixelFormat;
}

export interface ToImageOptions {
  width: number;
  height: number;
  /** By default `rgba` if there are four elements for each pixel, and otherwise `gray`. */
  channels?: 'rgba' | 'gray' | 'packed';
  /** Floats are taken as 0..1, and integers as levels of this format. By default `f32` for floats, or else `u8`. */
  format?: PixelFormat;
}

const FORMAT = choice(PIXEL_FORMATS).optional();

const TO_ARRAY_OPTIONS = {
  channels: choice(['rgba', 'red', 'green', 'blue', 'alpha', 'luma', 'packed']).default('rgba'),
  format: FORMAT,
};

const TO_IMAGE_OPTIONS = {
  width: integer(1, 2 ** 30),
  height: integer(1, 2 ** 30),
  channels: choice(['rgba', 'gray', 'packed']).optional(),
  format: FORMAT,
};

function formatFor(action: string, channels: string, given: PixelFormat | undefined, usual: PixelFormat): PixelFormat {
  if (channels !== 'packed') return given ?? usual;
  if (given && given !== 'u8') throw invalidParameter(action, 'format', 'u8 for packed pixels', given);
  return 'u8';
}

export function nodesOfImage(image: ImageNode, options: unknown): ArrayNodes<'u32' | 'f32'> {
  const { channels, format } = parseOptions('toArray', TO_ARRAY_OPTIONS, options);
  return imageToArray(
    convertFormat(image, formatFor('toArray', channels, format, image.type.format as PixelFormat)),
    channels,
  );
}

export function imageOfNodes(array: ArrayNodes, options: unknown, maxPixels: number): ImageNode {
  const capacity = capacityOf(array);
  const { width, height, ...given } = parseOptions('toImage', TO_IMAGE_OPTIONS, options);
  checkPixelCount('toImage', width, height, maxPixels);
  const { channels = capacity === 4 * width * height ? 'rgba' : 'gray' } = given;
  if (channels === 'packed' && array.type === 'f32') {
    throw invalidParameter('toImage', 'the type of packed pixels', 'u32 or i32', array.type);
  }
  const needed = width * height * elementsPerPixel(channels);
  if (array.count ? capacity < needed : capacity !== needed) {
    const wanted = given.channels ? `${needed} elements as ${channels}` : `${needed} or ${4 * needed} elements`;
    const got = array.count ? `at most ${capacity}` : capacity;
    throw new KilnError('invalid-parameter', `toImage: ${width}×${height} pixels need ${wanted}, got ${got}`);
  }
  const format = formatFor('toImage', channels, given.format, array.type === 'f32' ? 'f32' : 'u8');
  return arrayToImage(array, { width, height }, format, channels);
}
