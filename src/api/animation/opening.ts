import { type Abortable, signalParameter, throwIfAborted } from '../../core/async/abort.js';
import { KilnError } from '../../core/errors.js';
import { allocateBytes } from '../../core/memory.js';
import { boolean, integer, parseOptions } from '../../core/parameters.js';
import { areaOf, clip } from '../../core/region.js';
import { type AnimationIndex, checkIndex, unreadAnimation } from '../../formats/animation-index.js';
import { type GifIndex, indexGif } from '../../formats/gif/gif-index.js';
import { decodeFrame } from '../../formats/gif/patches.js';
import { identify } from '../../formats/signatures.js';
import { indexWebp, isAnimatedWebp } from '../../formats/webp-index.js';
import type { AnimationFormat } from '../../runtime/animation-codecs.js';
import type { Session } from '../../runtime/session.js';
import { decodeFile, type FileSource, type LoadedFile, loadFile } from '../files/opening.js';
import { nodeOfPicture } from '../image/pixel-io.js';
import { KilnAnimation } from './animation.js';
import { type FrameSequence, sequenceOfNodes } from './frame-sequence.js';
import { GifPlayer } from './gif-player.js';
import type { Player } from './player.js';
import { WebpPlayer } from './webp-player.js';

export interface OpenAnimationOptions extends Abortable {
  /** Makes an error of all that would be a warning, such as a file that is cut off. */
  strict?: boolean;
  /** The most pixels in all frames together; by default 2³², which is about 2,000 frames of 1920×1080. */
  maxTotalPixels?: number;
}

export interface OpenedAnimation {
  readonly animation: KilnAnimation;
  /** The file's format, such as `gif`. */
  readonly format: string;
  /** How the file stores its frames, unless it is a still. */
  readonly index?: AnimationIndex;
}

const OPEN_OPTIONS = {
  strict: boolean().default(false),
  maxTotalPixels: integer(1, Number.MAX_SAFE_INTEGER).default(2 ** 32),
  signal: signalParameter,
};

/** A file can have any number of damaged frames. */
const MOST_WARNINGS = 10;

export async function openAnimation(session: Session, source: FileSource, options: unknown): Promise<KilnAnimation> {
  const settings = parseOptions('openAnimation', OPEN_OPTIONS, options);
  // Frames are decoded later, by when the caller may have reused its bytes.
  const isBorrowed = ArrayBuffer.isView(source) || source instanceof ArrayBuffer;
  const open = async (): Promise<OpenedAnimation> => {
    const { bytes, name } = await loadFile(session, 'openAnimation', source, settings.signal);
    return readAnimation(session, { bytes: isBorrowed ? copyOf(bytes) : bytes, name }, settings);
  };
  const { animation } = await session.admit(open, settings.signal);
  throwIfAborted(settings.signal);
  return animation;
}

/** Whether the file may hold more than one picture. */
export function isAnimationFile(bytes: Uint8Array): boolean {
  return identify(bytes)?.format === 'gif' || isAnimatedWebp(bytes) || unreadAnimation(bytes) !== undefined;
}

export async function readAnimation(
  session: Session,
  file: LoadedFile,
  options?: OpenAnimationOptions,
): Promise<OpenedAnimation> {
  const { strict, maxTotalPixels } = parseOptions('openAnimation', OPEN_OPTIONS, options);
  const { bytes, name } = file;
  const { maxPixels, onWarning } = session.settings;
  const warnings: string[] = [];
  const warn = (warning: string): void => {
    if (warnings.includes(warning)) return;
    warnings.push(warning);
    onWarning(warning);
  };
  const reportDamage = (damage: string, outcome = ''): void => {
    if (strict) throw new KilnError('damaged-file', `${name} ${damage}`);
    warn(warnings.length < MOST_WARNINGS ? `${name} ${damage}${outcome}` : `${name} may have more damaged frames`);
  };
  const play = (
    format: AnimationFormat,
    index: AnimationIndex,
    start: () => Player<AnimationIndex>,
  ): OpenedAnimation => {
    checkIndex(name, index, maxPixels, maxTotalPixels);
    const count = index.frames.length;
    if (index.damage) reportDamage(index.damage, `; it has ${count} whole frame${count === 1 ? '' : 's'}`);
    return { animation: new KilnAnimation(session, sequenceOfPlayer(index, start(), warnings)), format, index };
  };

  if (identify(bytes)?.format === 'gif') {
    const index = withUnclosedFrame(bytes, indexGif(bytes), maxPixels);
    return play('gif', index, () => new GifPlayer(session, bytes, index, reportDamage));
  }
  if (isAnimatedWebp(bytes)) {
    const index = indexWebp(bytes);
    return play('webp', index, () => new WebpPlayer(session, name, index));
  }
  const unread = unreadAnimation(bytes);
  if (unread) {
    const warning = `${name} is an animated ${unread}, of which only the first picture can be read`;
    if (strict) throw new KilnError('unsupported-format', warning);
    warn(warning);
  }
  const still = await decodeFile(session, file);
  const sequence = { ...sequenceOfNodes([nodeOfPicture(still)], [0], 0), warnings };
  return { animation: new KilnAnimation(session, sequence), format: still.fileFormat };
}

function copyOf(bytes: Uint8Array): Uint8Array {
  const copy = allocateBytes(bytes.length);
  copy.set(bytes);
  return copy;
}

/** Browsers show a last frame that lacks nothing but the byte that closes it. */
function withUnclosedFrame(bytes: Uint8Array, index: GifIndex, maxPixels: number): GifIndex {
  const { unclosed: frame } = index;
  if (!frame || areaOf(clip(frame.region, index)) === 0 || areaOf(frame.region) > maxPixels) return index;
  return decodeFrame(bytes, frame, index).missing > 0 ? index : { ...index, frames: [...index.frames, frame] };
}

function sequenceOfPlayer(
  index: AnimationIndex,
  player: Player<AnimationIndex>,
  warnings: readonly string[],
): FrameSequence {
  const nodeAt: FrameSequence['nodeAt'] = (frame, signal) => player.frame(frame, signal);
  const delaysMs = index.frames.map(({ delayMs }) => delayMs);
  return { delaysMs, repeats: index.repeats, warnings, size: () => index, nodeAt, prepare: nodeAt };
}
