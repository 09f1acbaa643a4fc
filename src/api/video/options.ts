import { type Abortable, signalParameter } from '../../core/async/abort.js';
import {
  boolean,
  integer,
  lowerCased,
  number,
  Parameter,
  parseOptions,
  satisfying,
  type ValuesOf,
} from '../../core/parameters.js';
import { VIDEO_FORMATS, type VideoFormat, videoFormatNamed } from '../../formats/video/video-formats.js';
import { REPEATS } from '../animation/timing.js';
import { ENCODE_OPTIONS, type EncodeOptions, SAVE_OPTIONS } from '../files/encode-options.js';
import { ignoredOptions } from '../files/ignored-options.js';
import { type FileSource, type OpenOptions, READING_OPTIONS } from '../files/opening.js';

/** A path, bytes or a Blob; or a pipe, such as `process.stdin` or a `ReadableStream`. */
export type VideoSource = FileSource | AsyncIterable<Uint8Array> | ReadableStream<Uint8Array>;

export interface OpenVideoOptions extends Abortable, Pick<OpenOptions, 'colorSpace' | 'partial'> {
  /** Makes an error of a warning that frames are missing. */
  strict?: boolean;
  /** The longest video to accept; by default 24 hours. */
  maxDurationMs?: number;
  /** The most pixels in all frames together; by default 2⁴², which is about 20 hours of 1920×1080. */
  maxTotalPixels?: number;
}

export const OPEN_VIDEO_OPTIONS = {
  ...READING_OPTIONS,
  strict: boolean().default(false),
  maxDurationMs: number(1, Number.MAX_SAFE_INTEGER).default(86_400_000),
  maxTotalPixels: integer(1, Number.MAX_SAFE_INTEGER).default(2 ** 42),
  signal: signalParameter,
};

export type ClipFormat = VideoFormat | 'gif' | 'webp';

const ANIMATED = ['gif', 'webp'] as const;
export const CLIP_FORMATS = [...VIDEO_FORMATS, ...ANIMATED];

export const CLIP_FORMAT = new Parameter<ClipFormat>(
  { kind: 'choice', expected: `one of ${CLIP_FORMATS.join(', ')}` },
  (input) => videoFormatNamed(input) ?? ANIMATED.find((format) => format === lowerCased(input)),
);

export const VIDEO_CODECS = ['h264', 'hevc', 'vp9', 'av1', 'vp8'] as const;
export type VideoCodec = (typeof VIDEO_CODECS)[number];

export interface VideoProgress {
  /** How many of the source's frames have been written. */
  readonly finished: number;
  /** It is `Infinity` for a pipe or an iterator. */
  readonly total: number;
}

/** The options that only videos have. */
export interface VideoOptions {
  /** By default `vp9` for WebM, and otherwise `h264`. */
  codec?: VideoCodec;
  /** The picture's, in bits a second, in place of a quality. */
  bitRate?: number;
  /** Repeats or leaves out frames to give so many a second. By default each frame keeps its time. */
  frameRate?: number;
  /** Leaves out the sound. */
  mute?: boolean;
  /** Called as frames are written. */
  onProgress?: (progress: VideoProgress) => void;
}

export interface VideoEncodeOptions extends EncodeOptions, VideoOptions {
  /** From 1 to 100; for a video by default 75. */
  quality?: number;
  /** The opaque CSS colour that transparency is laid over in a video; by default black. */
  background?: string;
  /** How often a GIF or WebP plays again after the first time; by default `Infinity`. */
  repeats?: number;
}

export interface VideoSaveOptions extends VideoEncodeOptions {
  /** By default, the one that the path's extension names. */
  format?: ClipFormat;
  /** With false, a file that exists is an error. */
  overwrite?: boolean;
}

const OTHER_SPELLINGS: ReadonlyMap<unknown, VideoCodec> = new Map([
  ['avc', 'h264'],
  ['h265', 'hevc'],
]);

/** Those of `VideoOptions` that are data. */
export const VIDEO_OPTIONS = {
  codec: new Parameter<VideoCodec>(
    { kind: 'choice', expected: `one of ${VIDEO_CODECS.join(', ')}` },
    (input) => VIDEO_CODECS.find((codec) => codec === lowerCased(input)) ?? OTHER_SPELLINGS.get(lowerCased(input)),
  ).optional(),
  bitRate: number(1000, 2e9).optional(),
  frameRate: number(0.01, 1000).optional(),
  mute: boolean().default(false),
};

export const VIDEO_ENCODE_OPTIONS = {
  ...ENCODE_OPTIONS,
  ...VIDEO_OPTIONS,
  repeats: REPEATS.optional(),
  onProgress: satisfying<VideoOptions['onProgress']>(
    'listener',
    'a function',
    (it) => typeof it === 'function',
  ).optional(),
};

export type VideoSettings = ValuesOf<typeof VIDEO_ENCODE_OPTIONS>;

/** Checks all the options of `save`, and leaves those of `encode` as they were given. */
export function parseSaveOptions(
  options: unknown,
  formatParameter: Parameter<ClipFormat, ClipFormat | undefined, boolean>,
): { format?: ClipFormat; overwrite: boolean; rest: VideoEncodeOptions } {
  const schema = { ...SAVE_OPTIONS, ...VIDEO_ENCODE_OPTIONS, format: formatParameter };
  const { format, overwrite } = parseOptions('save', schema, options);
  const { format: _format, overwrite: _overwrite, ...rest } = (options ?? {}) as VideoSaveOptions;
  return { format, overwrite, rest };
}

/** A warning for each of these options that was given, since only compressed video has a use for them. */
export function ignoredCodecOptions(format: string, options: object, names = ['codec', 'bitRate']): string[] {
  const given = Object.entries(options).filter(([name, value]) => names.includes(name) && value !== undefined);
  return given.map(([name]) => `${name} is ignored: it is for videos such as mp4 and webm, and not for ${format}`);
}

/** A warning for each option that asks for something which a video of this format will not do. */
export function ignoredForVideo(format: VideoFormat, settings: VideoSettings): string[] {
  const { quality, background: _, chromaSubsampling, lossless, bitRate, ...others } = settings;
  if (format === 'y4m') {
    return [
      ...ignoredOptions(format, others),
      ...ignoredCodecOptions(format, settings, ['codec', 'bitRate', 'quality']),
    ];
  }
  return [
    ...ignoredOptions(format, { ...others, ...(chromaSubsampling === '4:4:4' && { chromaSubsampling }) }),
    ...(lossless ? [`lossless is ignored: ${format} is written with loss, and y4m without`] : []),
    ...(quality && bitRate ? ['quality is ignored: bitRate is given'] : []),
  ];
}
