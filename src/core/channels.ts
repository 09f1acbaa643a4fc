// Changes the number of channels on the host, for pixels that are there already and for grey with alpha.

import type { Channels } from './layout.js';
import { FULL_SCALE, pixelBytes } from './layout.js';
import { allocateBytes, viewAs } from './memory.js';
import type { Picture } from './pixels.js';
import { formatOf, type PixelArrays, type PixelFormat, type Pixels, pixelArray } from './pixels.js';

type PixelArray = PixelArrays[PixelFormat];

/** Grey, grey and alpha, RGB or RGBA values, in rows that start `pitch` values apart. */
export interface Samples {
  readonly width: number;
  readonly height: number;
  readonly channels: number;
  readonly pitch: number;
  readonly data: ArrayLike<number>;
}

export function allocatePixels<Format extends PixelFormat>(
  format: Format,
  count: number,
  channels: Channels = 4,
): PixelArrays[Format] {
  return pixelArray(format, allocateBytes(count * pixelBytes({ format, channels }))) as PixelArrays[Format];
}

export function hasAlpha(channels: number): boolean {
  return channels % 2 === 0;
}

/** Fills `rgba`, which has the samples' format, and gives it back. */
export function expandToRgba(samples: Samples, rgba: PixelArray): PixelArray {
  const { width, height, channels, pitch, data } = samples;
  const full = FULL_SCALE[formatOf(rgba)];
  const [green, blue] = channels < 3 ? [0, 0] : [1, 2];
  const alpha = hasAlpha(channels) ? channels - 1 : 0;
  if (full === 255 && !alpha && rgba.byteOffset % 4 === 0) {
    expandBytes(samples, green, blue, viewAs(Int32Array, rgba));
    return rgba;
  }
  for (let y = 0, to = 0; y < height; y++) {
    for (let from = y * pitch, end = to + 4 * width; to < end; from += channels, to += 4) {
      rgba[to] = data[from];
      rgba[to + 1] = data[from + green];
      rgba[to + 2] = data[from + blue];
      rgba[to + 3] = alpha ? data[from + alpha] : full;
    }
  }
  return rgba;
}

/** One store for each pixel takes a third of the time of four. */
function expandBytes(
  { width, height, channels, pitch, data }: Samples,
  green: number,
  blue: number,
  words: Int32Array,
): void {
  for (let y = 0, to = 0; y < height; y++) {
    for (let from = y * pitch, end = to + width; to < end; from += channels, to++) {
      words[to] = data[from] | (data[from + green] << 8) | (data[from + blue] << 16) | 0xff000000;
    }
  }
}

/** The picture as users see pixels. It is the same memory where it is RGBA already. */
export function asRgba({ width, height, channels, data }: Omit<Picture, 'opaque' | 'gray'>, into?: PixelArray): Pixels {
  if (channels === 4) return { width, height, data };
  const rgba = into ?? allocatePixels(formatOf(data), width * height);
  return { width, height, data: expandToRgba({ width, height, channels, pitch: width * channels, data }, rgba) };
}

/** The values of a grey RGBA picture, each followed by its alpha where `channels` is 2. */
export function packGray({ width, height, data }: Pixels, channels: 1 | 2): PixelArray {
  const gray = pixelArray(formatOf(data), allocateBytes(width * height * channels * data.BYTES_PER_ELEMENT));
  for (let from = 0, to = 0; to < gray.length; from += 4) {
    gray[to++] = data[from];
    if (channels === 2) gray[to++] = data[from + 3];
  }
  return gray;
}
