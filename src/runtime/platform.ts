import type { isOpaque, Picture } from '../core/pixels.js';
import type { Size } from '../core/region.js';
import type { CpuPlatform } from '../cpu/workers/scheduler.js';
import type { FileFormat } from '../formats/file-formats.js';
import type { GpuPlatform } from '../gpu/device/gpu-platform.js';
import type { AnimationCodecs } from './animation-codecs.js';

/** A file's content, and what messages call it. */
export interface LoadedFile {
  readonly bytes: Uint8Array;
  readonly name: string;
}

/** What a file says about its picture. The colour profile is no part of it, since pixels are converted to sRGB. */
export interface Metadata {
  readonly exif?: Uint8Array;
  readonly xmp?: string;
  /** Pixels to the inch. */
  readonly density?: number;
}

/** Upright, in sRGB, with straight alpha. */
export interface DecodedPicture extends Picture {
  readonly metadata?: Metadata;
}

/** The picture may come out smaller than it is stored, but no smaller than this. */
export interface Shrinking extends Partial<Size> {
  /** Where it shrinks at all, it comes out at this very size, which has both sides. */
  readonly exactly?: boolean;
}

export interface DecoderSettings {
  readonly maxPixels: number;
  readonly shrinkTo?: Shrinking;
}

export interface EncoderSettings {
  readonly quality?: number;
  readonly lossless?: boolean;
  readonly progressive?: boolean;
  /** Without it, the file holds none. */
  readonly metadata?: Metadata;
}

/** The formats that `encode` writes. */
export type CodecFormat = Exclude<FileFormat, 'gif' | 'bmp' | 'ppm' | 'pgm'>;

/** All that differs between Node and a browser. An entry point hands one to the engine. */
export interface Platform extends CpuPlatform, GpuPlatform, AnimationCodecs {
  /** Memory that may hold junk. Unlike zeroed memory it is often warm, and then takes a third of the time to fill. */
  allocate(byteLength: number): ArrayBuffer;
  /** A quicker `isOpaque`, where the platform can afford to load one. */
  loadOpacityCheck?(): Promise<typeof isOpaque>;
  /** Gives no adapter, and prints nothing, where there is none. */
  findAdapter(options: { software: boolean }): Promise<GPUAdapter | undefined>;
  /** Why there may be no adapter, and what to do about it. */
  gpuAdvice(): Promise<string>;
  /** It may give up, with `checkFileSize`, on a file of more than `maxBytes`, or with `throwIfAborted`. */
  readFile(path: string, maxBytes: number, signal?: AbortSignal): Promise<Uint8Array>;
  /** Leaves the whole file or none of it, and creates missing folders. */
  writeFile(path: string, bytes: Uint8Array, options: { overwrite: boolean }): Promise<void>;
  /**
   * `format` is what the content shows the file to be, such as `jpeg` or `heic`. An error that is no `KilnError` is
   * reported as a damaged file or, for a format that few installs read, as an unsupported one.
   */
  decode(file: LoadedFile, format: string, settings: DecoderSettings): Promise<DecodedPicture>;
  /** Reads a canvas, a video or the like, as it is at the call. For any other source it gives nothing. */
  capture?(source: unknown, maxPixels: number): Promise<Picture> | undefined;
  /** Whether `encode` takes grey and RGB, and not only RGBA. */
  readonly encodesAnyChannels: boolean;
  /** The picture is `u8`, or for PNG and TIFF also `u16`. For JPEG it is opaque. Its data must not be changed. */
  encode(picture: Picture, format: CodecFormat, settings: EncoderSettings): Promise<Uint8Array<ArrayBuffer>>;
}
