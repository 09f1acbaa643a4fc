import { throwIfAborted } from '../../core/async/abort.js';
import type { ColorSpace } from '../../core/color-spaces.js';
import { KilnError, show } from '../../core/errors.js';
import { allocateBytes, bytesOf } from '../../core/memory.js';
import { invalidParameter, Parameter, parseOptions, parseParameter } from '../../core/parameters.js';
import { areaOf, type Size } from '../../core/region.js';
import {
  ANIMATION_FORMATS,
  type AnimationFormat,
  CAPACITIES,
  extensionOf,
  formatNamed,
} from '../../formats/file-formats.js';
import { Spool } from '../../formats/spool.js';
import { joinPages } from '../../formats/tiff/pages.js';
import { VIDEO_FORMATS, type VideoFormat, videoFormatNamed } from '../../formats/video/video-formats.js';
import { tagWebp } from '../../formats/webp/header.js';
import { convertColors } from '../../kernels/color/space/transform-light.js';
import type { FileBytes, Warn } from '../../runtime/codecs.js';
import type { Compute, Session } from '../../runtime/session.js';
import { ENCODE_OPTIONS, type EncodeOptions, type EncodeSettings, SAVE_OPTIONS } from '../files/encode-options.js';
import { pauseOf } from '../files/encoding.js';
import { ignoredOptions, NOT_LOSSLESS } from '../files/ignored-options.js';
import { encoding } from '../files/saving.js';
import { hasAny, tagsFor } from '../files/tags.js';
import {
  checkSameSize,
  computeFrames,
  type FrameStream,
  forEachFrame,
  type StreamedFrame,
  shownDelay,
  type TimedFrame,
} from '../frames/frame-stream.js';
import { preparePixels } from '../image/pixel-io.js';
import type { VideoOptions } from '../video/options.js';
import type { FrameSequence } from './frame-sequence.js';
import { GifEncoder } from './gif/encoder.js';
import { LONGEST_DELAY_MS, REPEATS } from './timing.js';

export interface AnimationEncodeOptions extends EncodeOptions, VideoOptions {
  /** From 1 to 100. A GIF is exact at any quality where every frame has at most 255 colours, with transparent as one. */
  quality?: number;
  /** For WebP. For a GIF it is a quality of 100. */
  lossless?: boolean;
  /** How often it plays again after the first time, in place of the animation's own number. */
  repeats?: number;
}

export interface AnimationSaveOptions extends AnimationEncodeOptions {
  /** By default, the one that the path's extension names. */
  format?: AnimationFormat | VideoFormat;
  /** With false, a file that exists is an error. */
  overwrite?: boolean;
}

/** One saving of an animation. */
interface Saving {
  readonly session: Session;
  readonly source: FrameSequence | FrameStream;
  readonly settings: EncodeSettings;
  readonly repeats: number;
  readonly warn: Warn;
}

const FORMAT = new Parameter(
  { kind: 'choice', expected: `one of ${[...ANIMATION_FORMATS, ...VIDEO_FORMATS].join(', ')}` },
  (input) => ANIMATION_FORMATS.find((format) => format === formatNamed(input)),
);
const OPTIONS = { ...ENCODE_OPTIONS, repeats: REPEATS.optional() };
const GIF_TICK_MS = 10;

export async function encodeFrames(
  session: Session,
  source: FrameSequence | FrameStream,
  name: unknown,
  options: unknown,
  warn = session.settings.onWarning,
): Promise<FileBytes> {
  session.assertOpen('encode');
  const videoFormat = videoFormatNamed(name);
  if (videoFormat) {
    return (await import('../video/from-animation.js')).encodeAsVideo(session, source, videoFormat, options);
  }
  const format = parseParameter('encode', 'format', FORMAT, name);
  const settings = parseOptions('encode', OPTIONS, options);
  const encoders = await session.platform.loadEncoders();
  const said = ignoredOptions(format, settings, encoders.lacks);
  for (const warning of said) warn(warning);
  const saving = {
    session,
    source,
    settings,
    repeats: settings.repeats ?? source.repeats,
    warn: (it: string) => said.includes(it) || warn(it),
  };
  const bytes = await { gif: encodeGif, webp: encodeWebp, tiff: encodePages }[format](saving);
  throwIfAborted(settings.signal);
  return encoders.wrap(bytes);
}

export async function saveFrames(
  session: Session,
  source: FrameSequence | FrameStream,
  path: unknown,
  options: unknown,
): Promise<void> {
  if (typeof path !== 'string' || path === '') throw invalidParameter('save', 'the path', 'a file name', path);
  const videoFormat = videoFormatNamed((options as AnimationSaveOptions | undefined)?.format ?? extensionOf(path));
  if (videoFormat)
    return (await import('../video/from-animation.js')).saveAsVideo(session, source, videoFormat, path, options);
  const schema = { ...SAVE_OPTIONS, ...OPTIONS, format: FORMAT.optional() };
  const { format = animationFormatOf(path), overwrite } = parseOptions('save', schema, options);
  if (!format) {
    throw new KilnError(
      'unsupported-format',
      `save: an animation needs a name that ends in .gif or .webp, in .mp4 or .webm for a video, or in .tif for pages, got ${show(path)}; other formats hold only one frame`,
    );
  }
  const { format: _format, overwrite: _overwrite, ...rest } = (options ?? {}) as AnimationSaveOptions;
  await session.platform.writeFile(path, await encodeFrames(session, source, format, rest), { overwrite });
}

export function animationFormatOf(path: string): AnimationFormat | undefined {
  return FORMAT.parse(extensionOf(path));
}

/** Computes a few frames side by side, each as 8-bit RGBA into what `roomFor` gives, and has `take` take them in order. */
async function renderFrames<Room extends ArrayBufferView>(
  { session, source, settings: { signal } }: Saving,
  format: 'gif' | 'webp',
  roomFor: (frame: StreamedFrame) => Room,
  take: (pixels: Room, delayMs: number, isOpaque: boolean) => unknown,
): Promise<void> {
  const storedDelayOf = delayRounder(format === 'gif' ? GIF_TICK_MS : 1);
  let first: TimedFrame | undefined;
  async function render(frame: StreamedFrame): Promise<Parameters<typeof take>> {
    first ??= frame;
    const { type } = frame.node;
    checkSameSize(`a ${format}`, frame.index, type, first.node.type);
    if (Math.max(type.width, type.height) > CAPACITIES[format].longestSide) {
      const size = `${type.width}×${type.height}`;
      throw new KilnError(
        'too-large',
        `${format} holds up to ${CAPACITIES[format].longestSide} pixels a side, got ${size}`,
      );
    }
    const [pixels, delayMs] = [roomFor(frame), storedDelayOf(frame.delayMs, frame.index)];
    const node = convertColors(frame.node, format === 'gif' ? 'srgb' : (first.node.type.colorSpace as ColorSpace));
    await session.request('encode', () => preparePixels(session, node, { into: bytesOf(pixels), signal }));
    return [pixels, delayMs, type.opaque];
  }
  await computeFrames(source, signal, render, (rendered) => take(...rendered));
}

async function encodeGif(saving: Saving): Promise<FileBytes> {
  const { session, settings, repeats, warn } = saving;
  const { signal } = settings;
  const compute: Compute = (targets) => session.request('encode', () => ({ targets, signal, finish() {} }));
  let encoder!: GifEncoder;
  function roomFor({ node }: TimedFrame): Int32Array {
    encoder ??= new GifEncoder({ compute, pause: pauseOf(session.platform, signal) }, node.type, settings);
    return encoder.takeFrame();
  }
  await renderFrames(saving, 'gif', roomFor, (...frame) => encoder.add(...frame));
  const file = await encoder.finish(repeats);
  if (settings.lossless && !encoder.isExact) warn(NOT_LOSSLESS);
  return file;
}

async function encodeWebp(saving: Saving): Promise<FileBytes> {
  const { session, source, settings, repeats } = saving;
  const [spool, spare, delaysMs] = [new Spool(), [] as Uint8Array[], [] as number[]];
  let first!: TimedFrame;
  function roomFor(frame: StreamedFrame): Uint8Array {
    first ??= frame;
    checkWebpSize(session, frame.node.type, 'frames' in source ? frame.index + 1 : source.delaysMs.length);
    return spare.pop() ?? allocateBytes(4 * areaOf(frame.node.type));
  }
  await renderFrames(saving, 'webp', roomFor, (pixels, delayMs) => {
    spool.write(pixels);
    spare.push(pixels);
    delaysMs.push(delayMs);
  });
  const data = allocateBytes(spool.length);
  spool.read(data);
  const { width, height, colorSpace } = first.node.type;
  const file = await (await session.platform.loadEncoders()).animatedWebp(
    { width, height, data, delaysMs, repeats },
    settings,
  );
  const tags = tagsFor({ width, height, colorSpace: colorSpace as ColorSpace }, 'webp', settings, first.metadata);
  return hasAny(tags) ? tagWebp(file, tags) : file;
}

export function checkWebpSize({ settings: { maxPixels } }: Session, size: Size, frameCount: number): void {
  if (areaOf(size) * frameCount <= maxPixels) return;
  const reason = `the encoder takes all frames at once, up to ${maxPixels} pixels; resize or trim it, or raise the maxPixels option`;
  throw new KilnError(
    'too-large',
    `cannot write ${frameCount} frames of ${size.width}×${size.height} as webp: ${reason}`,
  );
}

async function encodePages({ session, source, settings, warn }: Saving): Promise<FileBytes> {
  const pages: FileBytes[] = [];
  await forEachFrame(source, settings.signal, async ({ node, metadata, index }) => {
    pages[index] = await session.request('encode', () => encoding(session, node, 'tiff', settings, { metadata, warn }));
  });
  return pages.length === 1 ? pages[0] : joinPages(pages);
}

/** Rounds delays to what a format stores. Each error is carried into the next delay, so that 30 frames a second stay 30. */
function delayRounder(tick: number): (delayMs: number, index: number) => number {
  let owed = 0;
  return (delayMs, index) => {
    if (delayMs > LONGEST_DELAY_MS) {
      throw new KilnError(
        'too-large',
        `frame ${index} lasts ${delayMs} ms, and a file holds at most ${LONGEST_DELAY_MS}`,
      );
    }
    // Rounding must not take a delay across the line below which players ignore it.
    if (shownDelay(delayMs) !== delayMs) return tick * Math.round(delayMs / tick);
    const stored = Math.max(10 + tick, tick * Math.round((delayMs + owed) / tick));
    owed = Math.max(-tick / 2, owed + delayMs - stored);
    return stored;
  };
}
