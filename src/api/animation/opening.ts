import { type Abortable, signalParameter, throwIfAborted } from '../../core/async/abort.js';
import type { ColorSpace } from '../../core/color-spaces.js';
import { KilnError } from '../../core/errors.js';
import { allocateBytes } from '../../core/memory.js';
import { boolean, integer, parseOptions } from '../../core/parameters.js';
import { areaOf, clip } from '../../core/region.js';
import { type AnimationIndex, checkIndex } from '../../formats/animation-index.js';
import { type GifIndex, indexGif } from '../../formats/gif/gif-index.js';
import { decodeFrame } from '../../formats/gif/patches.js';
import type { FileHeader } from '../../formats/header.js';
import { readHeader } from '../../formats/read-header.js';
import { indexWebp, isAnimatedWebp } from '../../formats/webp/webp-index.js';
import type { ImageNode } from '../../graph/nodes.js';
import { convertColors } from '../../kernels/color/space/transform-light.js';
import { lowerOperation } from '../../operations/registry.js';
import type { LoadedFile } from '../../runtime/codecs.js';
import type { Session } from '../../runtime/session.js';
import { decodeFile, signatureOfImage } from '../files/decoding.js';
import { type FileSource, loadFile, nodeOfFile, type OpenOptions, READING_OPTIONS } from '../files/opening.js';
import { KilnAnimation } from './animation.js';
import { type FrameSequence, sequenceOfFrames } from './frame-sequence.js';
import { GifPlayer } from './gif/player.js';
import { countPages, sequenceOfPages } from './pages.js';
import type { Player } from './player.js';
import { WebpPlayer } from './webp-player.js';

export interface OpenAnimationOptions extends Abortable, Pick<OpenOptions, 'colorSpace' | 'partial'> {
  /** Makes an error of a warning that frames are damaged or missing, as in a file that is cut off. */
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
  ...READING_OPTIONS,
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

export async function readAnimation(
  session: Session,
  file: LoadedFile,
  options?: OpenAnimationOptions,
  onWarning = session.settings.onWarning,
): Promise<OpenedAnimation> {
  const { signal: _, ...reading } = parseOptions('openAnimation', OPEN_OPTIONS, options);
  const { strict, maxTotalPixels, colorSpace } = reading;
  const { bytes, name } = file;
  const { format } = signatureOfImage(file);
  const { maxPixels } = session.settings;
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
  const opened = (sequence: Omit<FrameSequence, 'warnings'>, index?: AnimationIndex): OpenedAnimation => ({
    animation: new KilnAnimation(session, { ...sequence, warnings, hasStoredDelays: true }),
    format,
    index,
  });
  const check = (index: AnimationIndex): void => {
    checkIndex(name, index, maxPixels, maxTotalPixels);
    const count = index.frames.length;
    if (index.damage) reportDamage(index.damage, `; it has ${count} whole frame${count === 1 ? '' : 's'}`);
  };

  if (format === 'gif') {
    const index = withUnclosedFrame(bytes, indexGif(bytes), maxPixels);
    // What there is of a first frame opens as a still.
    if (index.frames.length > 0 || !reading.partial) {
      check(index);
      return opened(sequenceOfPlayer(index, new GifPlayer(session, bytes, index, reportDamage), colorSpace), index);
    }
  }
  if (isAnimatedWebp(bytes)) {
    const [index, header] = [indexWebp(bytes), await readHeader(bytes, format, name)];
    check(index);
    const sequence = sequenceOfPlayer(index, new WebpPlayer(session, name, index, colorSpace), 'keep');
    return opened({ ...upright(sequence, header), metadata: index.frames.map(() => header) }, index);
  }
  if (format === 'tiff' && countPages(bytes) > 1) return opened(await sequenceOfPages(session, file, reading, warn));
  const still = await decodeFile(session, file, reading);
  for (const warning of still.warnings ?? []) warn(warning);
  return opened(sequenceOfFrames([{ node: nodeOfFile(still, colorSpace), delayMs: 0, metadata: still.metadata }], 0));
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
  colorSpace: ColorSpace | 'keep',
): Omit<FrameSequence, 'warnings'> {
  const nodeAt: FrameSequence['nodeAt'] = async (frame, signal) => {
    const canvas = await player.frame(frame, signal);
    return colorSpace === 'keep' ? canvas : convertColors(canvas, colorSpace);
  };
  const delaysMs = index.frames.map(({ delayMs }) => delayMs);
  return { delaysMs, repeats: index.repeats, size: () => index, nodeAt, prepare: nodeAt };
}

/** For each of EXIF's orientations from 2 on: the turn clockwise, and whether a mirroring follows it. */
// biome-ignore format: a table
const ORIENTATIONS = [[0, true], [180, false], [180, true], [90, true], [90, false], [270, true], [270, false]] as const;

function upright(sequence: Omit<FrameSequence, 'warnings'>, header: FileHeader): Omit<FrameSequence, 'warnings'> {
  const [degrees, mirrors] = ORIENTATIONS[(header.orientation ?? 1) - 2] ?? [];
  if (degrees === undefined) return sequence;
  async function nodeAt(frame: number, signal?: AbortSignal): Promise<ImageNode> {
    const turned = lowerOperation(await sequence.nodeAt(frame, signal), 'rotate', degrees);
    return mirrors ? lowerOperation(turned, 'flip', 'horizontal') : turned;
  }
  return { ...sequence, size: () => header, nodeAt };
}
