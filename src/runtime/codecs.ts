// What the engine asks of a platform's codecs.
import type { ColorSpace } from '../core/color-spaces.js';
import type { Picture } from '../core/pixels.js';
import type { Size } from '../core/region.js';
import type { IndexedPicture } from '../formats/color-index.js';
import type { FileHeader, Tags } from '../formats/header.js';

/** A file's content, and what messages call it. */
export interface LoadedFile {
  readonly bytes: Uint8Array;
  readonly name: string;
}

export type Warn = (message: string) => void;

/** The picture may come out smaller than it is stored, but no smaller than this. */
export interface Shrinking extends Partial<Size> {
  /** Where it shrinks at all, it comes out at this very size, which has both sides. */
  readonly exactly?: boolean;
}

export interface DecoderSettings {
  readonly maxPixels: number;
  readonly shrinkTo?: Shrinking;
  /** Give what there is of a damaged file. */
  readonly partial?: boolean;
  /** Of a TIFF. */
  readonly page?: number;
  /** It is there wherever `needsHeader` says so. */
  readonly header?: FileHeader;
  /** The space that the file's profile is to take the pixels to, by default sRGB. With `stored`, it is ignored. */
  readonly colors?: 'srgb' | 'display-p3' | 'stored';
  /** It takes words that follow the file's name. */
  readonly warn?: Warn;
}

export const CHROMA_SUBSAMPLINGS = ['4:2:0', '4:4:4'] as const;

export interface EncoderSettings {
  readonly quality?: number;
  readonly lossless?: boolean;
  readonly progressive?: boolean;
  readonly effort?: number;
  readonly chromaSubsampling?: (typeof CHROMA_SUBSAMPLINGS)[number];
}

export interface PngSettings extends EncoderSettings {
  readonly tags: Tags;
  /** The picture in a palette. */
  readonly indexed?: IndexedPicture;
  /** The palette is exact, so it is to be used only where that makes the file smaller. */
  readonly isExact?: boolean;
}

/** All of an animation's finished frames. The size is that of one. */
export interface RawAnimation extends Size {
  /** 8-bit RGBA with straight alpha, one frame after another. */
  readonly data: Uint8Array;
  /** One for each frame, in whole milliseconds. */
  readonly delaysMs: readonly number[];
  /** How often it plays again after the first time, up to 65,535, or `Infinity`. */
  readonly repeats: number;
}

export type FileBytes = Uint8Array<ArrayBuffer>;

/** Each fails with `unsupported-format` where the platform cannot write that format. None changes the picture's data. */
export interface Encoders {
  /** The options that it does not have in any format. */
  readonly lacks?: readonly (keyof EncoderSettings)[];
  /** The picture is `u8` or `u16`. */
  png(picture: Picture, settings: PngSettings): Promise<FileBytes>;
  /** With no tags. The picture is `u8`, and opaque for JPEG. For TIFF it has any format, and for an HDR AVIF `u16`. */
  other(picture: Picture, format: 'jpeg' | 'webp' | 'avif' | 'tiff', settings: EncoderSettings): Promise<FileBytes>;
  animatedWebp(animation: RawAnimation, settings: EncoderSettings): Promise<FileBytes>;
  /** The same memory, in the class that the platform's programs expect of a file's bytes. */
  wrap(bytes: FileBytes): FileBytes;
}

export interface Codecs {
  /** Whether `decode` alone would miss something in this file: colour tags that it gets wrong, or frames that it drops. */
  needsHeader(bytes: Uint8Array): boolean;
  /**
   * Gives the picture upright, with straight alpha. `format` is what the content shows the file to be, such as `jpeg`
   * or `heic`. An error that is no `KilnError` is reported as a damaged file or, for a rare kind, an unsupported one.
   */
  decode(file: LoadedFile, format: string, settings: DecoderSettings): Promise<Picture>;
  /** Reads a canvas, a video or the like, as it is at the call. For any other source it gives nothing. */
  capture?(source: unknown, maxPixels: number, colorSpace: ColorSpace | 'keep'): Promise<Picture> | undefined;
  /** Whether the encoders take grey and RGB, and not only RGBA. */
  readonly encodesAnyChannels: boolean;
  loadEncoders(): Promise<Encoders>;
}
