import { BYTES_PER_PIXEL, type PixelFormat } from '../core/pixels.js';

export interface ImageType {
  readonly kind: 'image';
  readonly width: number;
  readonly height: number;
  readonly format: PixelFormat;
  /** Every alpha is known to be 1, so kernels may skip it and encoders may drop it. */
  readonly opaque: boolean;
  /** Red, green and blue are known to be equal. */
  readonly gray: boolean;
}

/** Anything that is not an image: an array, a histogram, a table. Its length is a multiple of 4. */
export interface BufferType {
  readonly kind: 'buffer';
  readonly byteLength: number;
}

export type ValueType = ImageType | BufferType;

export function bufferOf(byteLength: number): BufferType {
  return { kind: 'buffer', byteLength };
}

/** On the host, rows have no padding. */
export function hostBytes(type: ValueType): number {
  return type.kind === 'image' ? type.width * type.height * BYTES_PER_PIXEL[type.format] : type.byteLength;
}

export function describeType(type: ValueType): string {
  return type.kind === 'image' ? `${type.width}×${type.height} ${type.format}` : `${type.byteLength} bytes`;
}
