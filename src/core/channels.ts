import { allocateBytes } from './memory.js';
import {
  BYTES_PER_PIXEL,
  FULL_SCALE,
  formatOf,
  type PixelArrays,
  type PixelFormat,
  type Pixels,
  pixelArray,
} from './pixels.js';

type PixelArray = PixelArrays[PixelFormat];

/** Grey, grey and alpha, RGB or RGBA values, in rows that start `pitch` values apart. */
export interface Samples {
  readonly width: number;
  readonly height: number;
  readonly channels: number;
  readonly pitch: number;
  readonly data: ArrayLike<number>;
}

export function allocatePixels<Format extends PixelFormat>(format: Format, count: number): PixelArrays[Format] {
  return pixelArray(format, allocateBytes(count * BYTES_PER_PIXEL[format])) as PixelArrays[Format];
}

export function hasAlpha(channels: number): boolean {
  return channels % 2 === 0;
}

export function expandToRgba({ width, height, channels, pitch, data }: Samples, format: PixelFormat): PixelArray {
  const rgba = allocatePixels(format, width * height);
  const full = FULL_SCALE[format];
  const [green, blue] = channels < 3 ? [0, 0] : [1, 2];
  const alpha = hasAlpha(channels) ? channels - 1 : 0;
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

/** The values of a grey picture, each followed by its alpha where `channels` is 2. */
export function packGray({ width, height, data }: Pixels, channels: 1 | 2): PixelArray {
  const gray = pixelArray(formatOf(data), allocateBytes(width * height * channels * data.BYTES_PER_ELEMENT));
  for (let from = 0, to = 0; to < gray.length; from += 4) {
    gray[to++] = data[from];
    if (channels === 2) gray[to++] = data[from + 3];
  }
  return gray;
}
