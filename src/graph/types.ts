// What a node's value is. An image's type says all that a kernel may assume about its pixels.
import { type Colorimetry, type ColorSpace, SPACES } from '../core/color-spaces.js';
import { type PixelLayout, pixelBytes, type SampleFormat } from '../core/layout.js';
import type { Size } from '../core/region.js';

/** What is known of an image without looking. Whatever makes an image states them; none is inherited. */
export interface Facts {
  /** Every alpha is 1, so kernels may skip it and encoders may drop it. */
  readonly opaque: boolean;
  /** Red, green and blue are equal. */
  readonly gray: boolean;
}

/** One channel is loaded as an opaque grey, so such an image has both facts. */
export interface ImageType extends Size, PixelLayout, Facts {
  readonly kind: 'image';
  /** `none` is for numbers that only lie in a grid, such as a palette's indices or a tensor. */
  readonly colorSpace: ColorSpace | 'none';
}

/** Anything that is not an image: an array, a histogram, a table. Its length is a multiple of 4. */
export interface BufferType {
  readonly kind: 'buffer';
  readonly byteLength: number;
}

export type ValueType = ImageType | BufferType;

/** An image of four channels, by default in sRGB. A fact that is left out is not known. */
export function rgbaOf(
  { width, height }: Size,
  format: SampleFormat,
  { opaque = false, gray = false, colorSpace = 'srgb' }: Partial<Pick<ImageType, keyof Facts | 'colorSpace'>> = {},
): ImageType {
  return { kind: 'image', width, height, format, channels: 4, colorSpace, opaque, gray };
}

/** One number for each pixel, which is no colour. */
export function planeOf({ width, height }: Size, format: SampleFormat): ImageType {
  return { kind: 'image', width, height, format, channels: 1, colorSpace: 'none', opaque: true, gray: true };
}

export function colorimetryOf({ colorSpace }: ImageType): Colorimetry {
  return SPACES[colorSpace as ColorSpace];
}

export function bufferOf(byteLength: number): BufferType {
  return { kind: 'buffer', byteLength };
}

/** On the host, rows have no padding. */
export function hostBytes(type: ValueType): number {
  return type.kind === 'image' ? type.width * type.height * pixelBytes(type) : type.byteLength;
}

export function describeType(type: ValueType): string {
  if (type.kind === 'buffer') return `${type.byteLength} bytes`;
  const layout = type.colorSpace === 'none' ? ' plane' : { 1: ' grey', 3: ' RGB', 4: '' }[type.channels];
  return `${type.width}×${type.height} ${type.format}${layout}`;
}
