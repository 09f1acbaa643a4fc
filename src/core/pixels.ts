import type { ColorSpace } from './color-spaces.js';
import { KilnError } from './errors.js';
import { type Channels, FULL_SCALE, SAMPLE_ARRAYS } from './layout.js';
import { viewAs } from './memory.js';

/** How each channel is stored. */
export const PIXEL_FORMATS = ['u8', 'u16', 'f32'] as const;
export type PixelFormat = (typeof PIXEL_FORMATS)[number];

/** The typed array that holds each format. */
export interface PixelArrays {
  u8: Uint8ClampedArray<ArrayBuffer>;
  u16: Uint16Array<ArrayBuffer>;
  f32: Float32Array<ArrayBuffer>;
}

/** RGBA with straight alpha, row after row with no padding. */
export interface Pixels<Format extends PixelFormat = PixelFormat> {
  width: number;
  height: number;
  data: PixelArrays[Format];
  /** Left out for sRGB. */
  colorSpace?: ColorSpace;
}

/** Pixels as a codec gives or takes them, with what is known about them without looking. */
export interface Picture extends Pixels {
  /** Unlike users' pixels, they may be grey or RGB. */
  channels: Channels;
  /** Every alpha is 1. */
  opaque: boolean;
  /** Red, green and blue are equal everywhere. */
  gray: boolean;
}

/** The default for the `maxPixels` option: 16,384 squared. */
export const DEFAULT_MAX_PIXELS = 2 ** 28;

const FORMAT_OF_ARRAY: Readonly<Record<string, PixelFormat>> = {
  Uint8Array: 'u8',
  Uint8ClampedArray: 'u8',
  Uint16Array: 'u16',
  Float32Array: 'f32',
};

/** A typed array's name, also where it was made in another realm. */
export function typedArrayName(value: unknown): string | undefined {
  return ArrayBuffer.isView(value) ? (value as Uint8Array)[Symbol.toStringTag] : undefined;
}

export function formatOf(data: PixelArrays[PixelFormat]): PixelFormat;
export function formatOf(data: unknown): PixelFormat | undefined;
export function formatOf(data: unknown): PixelFormat | undefined {
  return FORMAT_OF_ARRAY[typedArrayName(data) ?? ''];
}

/** The same memory, as the array that holds a format. */
export function pixelArray(format: PixelFormat, bytes: Uint8Array): PixelArrays[PixelFormat] {
  return viewAs<PixelArrays[PixelFormat]>(SAMPLE_ARRAYS[format], bytes);
}

export function checkPixelCount(subject: string, width: number, height: number, maxPixels: number): void {
  if (width * height <= maxPixels) return;
  throw new KilnError(
    'too-large',
    `${subject}: ${width}×${height} is over the limit of ${maxPixels} pixels, which the maxPixels option raises`,
  );
}

/** Whether every alpha of some RGBA pixels is 1. */
export function isOpaque(data: PixelArrays[PixelFormat]): boolean {
  const full = FULL_SCALE[formatOf(data)];
  if (full === 255 && data.byteOffset % 4 === 0) {
    return areTopBytesSet(new Int32Array(data.buffer, data.byteOffset, data.length / 4));
  }
  for (let i = 3; i < data.length; i += 4) if (data[i] !== full) return false;
  return true;
}

// With no branch for each pixel this runs at the speed of memory.
function areTopBytesSet(words: Int32Array): boolean {
  let common = -1;
  let i = 0;
  for (; i + 8 <= words.length && common >>> 24 === 255; i += 8) {
    common &= words[i] & words[i + 1] & words[i + 2] & words[i + 3];
    common &= words[i + 4] & words[i + 5] & words[i + 6] & words[i + 7];
  }
  for (let last = Math.min(words.length, i + 8); last > i; last--) common &= words[last - 1];
  return common >>> 24 === 255;
}
