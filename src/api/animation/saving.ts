import { type Abortable, signalParameter, throwIfAborted } from '../../core/async/abort.js';
import { KilnError, show } from '../../core/errors.js';
import { allocateBytes, bytesOf, viewAs } from '../../core/memory.js';
import { boolean, choice, integer, invalidParameter, parseOptions, parseParameter } from '../../core/parameters.js';
import type { Pixels } from '../../core/pixels.js';
import { areaOf, type Size } from '../../core/region.js';
import { CAPACITIES } from '../../formats/file-formats.js';
import { ANIMATION_FORMATS, type AnimationFormat, type RawAnimation } from '../../runtime/animation-codecs.js';
import type { Platform } from '../../runtime/platform.js';
import type { Session } from '../../runtime/session.js';
import { preparePixels } from '../image/pixel-io.js';
import { type FrameSequence, forEachFrame } from './frame-sequence.js';
import { REPEATS, storedDelays } from './timing.js';

export interface AnimationEncodeOptions extends Abortable {
  /** From 1 to 100, for WebP. */
  quality?: number;
  /** For WebP. A GIF loses nothing where each frame has at most 255 colours, with transparent as one. */
  lossless?: boolean;
  /** How often it plays again after the first time, in place of the animation's own number. */
  repeats?: number;
}

export interface AnimationSaveOptions extends AnimationEncodeOptions {
  /** By default, the one that the path's extension names. */
  format?: AnimationFormat;
  /** With false, a file that exists is an error. */
  overwrite?: boolean;
}

const FORMAT = choice(ANIMATION_FORMATS);

const ENCODE_OPTIONS = {
  quality: integer(1, 100).optional(),
  lossless: boolean().optional(),
  repeats: REPEATS.optional(),
  signal: signalParameter,
};

const SAVE_OPTIONS = {
  ...ENCODE_OPTIONS,
  format: FORMAT.optional(),
  overwrite: boolean().default(true),
};

export async function encodeSequence(
  session: Session,
  sequence: FrameSequence,
  name: unknown,
  options: unknown,
): Promise<Uint8Array<ArrayBuffer>> {
  session.assertOpen('encode');
  const format = parseParameter('encode', 'format', FORMAT, name);
  const { repeats = sequence.repeats, signal, ...settings } = parseOptions('encode', ENCODE_OPTIONS, options);
  const bytes = await session.platform.encodeAnimation(
    { ...(await renderFrames(session, sequence, format, signal)), repeats },
    format,
    settings,
  );
  throwIfAborted(signal);
  return bytes;
}

export async function saveSequence(
  session: Session,
  sequence: FrameSequence,
  path: unknown,
  options: unknown,
): Promise<void> {
  if (typeof path !== 'string' || path === '') throw invalidParameter('save', 'the path', 'a file name', path);
  const { format = animationFormatOf(path), overwrite, ...settings } = parseOptions('save', SAVE_OPTIONS, options);
  if (!format) {
    throw new KilnError(
      'unsupported-format',
      `save: an animation needs a name that ends in .gif or .webp, got ${show(path)}; other formats hold only one frame`,
    );
  }
  await session.platform.writeFile(path, await encodeSequence(session, sequence, format, settings), { overwrite });
}

/** A still is a GIF of one frame, which plays once. */
export async function encodeStillGif(
  platform: Platform,
  { width, height, data }: Pixels,
): Promise<Uint8Array<ArrayBuffer>> {
  const pixels = bytesOf(data.slice());
  roundAlpha(viewAs(Int32Array, pixels));
  return platform.encodeAnimation({ width, height, data: pixels, delaysMs: [0], repeats: 0 }, 'gif', {});
}

export function animationFormatOf(path: string): AnimationFormat | undefined {
  return ANIMATION_FORMATS.find((format) => path.toLowerCase().endsWith(`.${format}`));
}

/** Computes every frame, each straight into its place in one array. */
async function renderFrames(
  session: Session,
  sequence: FrameSequence,
  format: AnimationFormat,
  signal: AbortSignal | undefined,
): Promise<Omit<RawAnimation, 'repeats'>> {
  const delaysMs = storedDelays(sequence.delaysMs, format);
  let raw: Omit<RawAnimation, 'repeats'> | undefined;
  await forEachFrame(sequence, signal, async (node, index) => {
    const { width, height, opaque } = node.type;
    const frameBytes = 4 * areaOf(node.type);
    if (!raw) {
      checkRawSize(session, node.type, delaysMs.length, format);
      raw = { width, height, delaysMs, data: allocateBytes(frameBytes * delaysMs.length) };
    }
    const into = raw.data.subarray(index * frameBytes, (index + 1) * frameBytes);
    await session.request('encode', () => ({ ...preparePixels(session, node, { into }), signal }));
    if (format === 'gif' && !opaque) roundAlpha(viewAs(Int32Array, into));
  });
  return raw as Omit<RawAnimation, 'repeats'>;
}

export function checkRawSize({ settings }: Session, size: Size, frameCount: number, format: AnimationFormat): void {
  const { width, height } = size;
  const { longestSide } = CAPACITIES[format];
  const refuse = (reason: string): never => {
    throw new KilnError('too-large', `cannot write ${frameCount} frames of ${width}×${height} as ${format}: ${reason}`);
  };
  if (Math.max(width, height) > longestSide) refuse(`a side may be at most ${longestSide} pixels`);
  if (areaOf(size) * frameCount > settings.maxPixels) {
    const advice = 'resize or trim it, or raise the maxPixels option';
    refuse(`the encoder takes all frames at once, up to ${settings.maxPixels} pixels; ${advice}`);
  }
}

/** A GIF's pixel is either there or not. The word's sign is the top bit of its alpha. */
function roundAlpha(pixels: Int32Array): void {
  for (let i = 0; i < pixels.length; i++) pixels[i] = (pixels[i] | 0xff000000) & (pixels[i] >> 31);
}
