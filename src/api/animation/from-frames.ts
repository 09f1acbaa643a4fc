import { throwIfAborted } from '../../core/async/abort.js';
import { isPlainObject, KilnError } from '../../core/errors.js';
import { boolean, invalidParameter, parseOptions, parseParameter } from '../../core/parameters.js';
import type { Size } from '../../core/region.js';
import type { Session } from '../../runtime/session.js';
import { checkSameSize, placeInTime, type TimedFrame } from '../frames/frame-stream.js';
import { KilnImage } from '../image/image.js';
import { KilnAnimation } from './animation.js';
import { sequenceOfFrames } from './frame-sequence.js';
import { DELAY, REPEATS } from './timing.js';

/** An image, or an image with a delay of its own, as `frames()` gives them. */
export type FrameSource = KilnImage | { readonly image: KilnImage; readonly delayMs?: number };

export interface FromFramesOptions {
  /** For the frames that have none of their own; by default 100. */
  delayMs?: number;
  /** How often it plays again after the first time; by default `Infinity`. */
  repeats?: number;
  /** The images are a document's pages, to be saved as a TIFF, and may differ in size. */
  pages?: boolean;
}

const FROM_FRAMES_OPTIONS = {
  delayMs: DELAY.default(100),
  repeats: REPEATS.default(Number.POSITIVE_INFINITY),
  pages: boolean().default(false),
};

export function animationOfFrames(
  session: Session,
  frames: Iterable<unknown> | AsyncIterable<unknown>,
  options: unknown,
): KilnAnimation {
  const { delayMs: usualDelayMs, repeats, pages: arePages } = parseOptions('fromFrames', FROM_FRAMES_OPTIONS, options);
  const isIterable =
    typeof frames === 'object' && frames !== null && (Symbol.asyncIterator in frames || Symbol.iterator in frames);
  if (!isIterable || (frames as unknown[]).length === 0) {
    throw invalidParameter('fromFrames', 'the frames', 'a list of one or more images, or an iterator of them', frames);
  }
  let size: Size | undefined;
  function parse(frame: unknown, i: number): TimedFrame {
    const { image, delayMs = usualDelayMs } = isPlainObject(frame) ? frame : { image: frame, delayMs: undefined };
    if (!(image instanceof KilnImage)) {
      throw invalidParameter('fromFrames', `frame ${i}`, 'an image or { image, delayMs }', frame);
    }
    size ??= image.node.type;
    if (!arePages) checkSameSize('fromFrames', i, image, size);
    return {
      node: image.node,
      metadata: image.metadata,
      delayMs: parseParameter('fromFrames', `frame ${i}'s delayMs`, DELAY, delayMs),
    };
  }
  if (Array.isArray(frames))
    return new KilnAnimation(session, { ...sequenceOfFrames(Array.from(frames, parse), repeats), arePages });

  async function* stream(signal?: AbortSignal): AsyncGenerator<TimedFrame> {
    let count = 0;
    for await (const frame of frames) {
      throwIfAborted(signal);
      yield parse(frame, count++);
    }
    if (count === 0)
      throw new KilnError('invalid-parameter', 'fromFrames: the iterator gave no frames; it can be read only once');
  }
  return new KilnAnimation(session, {
    repeats,
    warnings: [],
    arePages,
    frames: (signal) => placeInTime(stream(signal)),
  });
}
