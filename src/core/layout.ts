// How pixels lie in memory: the type of each sample, and how many samples a pixel has.
import type { SAMPLE_FORMATS } from './abi.js';

/** `u32` is for counts and labels, in one channel. Users meet only the other three. */
export type SampleFormat = (typeof SAMPLE_FORMATS)[number];

/** One value, RGB, or RGBA with straight alpha. Filters work on 1 or 4; only sources and results have 3. */
export type Channels = 1 | 3 | 4;

export interface PixelLayout {
  readonly format: SampleFormat;
  readonly channels: Channels;
}

export const SAMPLE_BYTES: Readonly<Record<SampleFormat, number>> = { u8: 1, u16: 2, f32: 4, u32: 4 };

/** The stored value that kernels see as 1. */
export const FULL_SCALE: Readonly<Record<SampleFormat, number>> = { u8: 255, u16: 65535, f32: 1, u32: 1 };

export const SAMPLE_ARRAYS = { u8: Uint8ClampedArray, u16: Uint16Array, f32: Float32Array, u32: Uint32Array } as const;

export function pixelBytes({ format, channels }: PixelLayout): number {
  return SAMPLE_BYTES[format] * channels;
}

/** Whether the format holds levels from 0 to 1, and so clamps. */
export function isBounded(format: SampleFormat): boolean {
  return FULL_SCALE[format] > 1;
}
