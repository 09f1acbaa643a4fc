import { isPlainObject } from '../../core/errors.js';
import { invalidParameter, parseOptions, parseParameter } from '../../core/parameters.js';
import type { Session } from '../../runtime/session.js';
import { KilnImage } from '../image/image.js';
import { KilnAnimation } from './animation.js';
import { checkSameSize, sequenceOfNodes } from './frame-sequence.js';
import { DELAY, REPEATS } from './timing.js';

/** An image, or an image with a delay of its own, as `frames()` gives them. */
export type FrameSource = KilnImage | { readonly image: KilnImage; readonly delayMs?: number };

export interface FromFramesOptions {
  /** For the frames that have none of their own; by default 100. */
  delayMs?: number;
  /** How often it plays again after the first time; by default `Infinity`. */
  repeats?: number;
}

const FROM_FRAMES_OPTIONS = { delayMs: DELAY.default(100), repeats: REPEATS.default(Number.POSITIVE_INFINITY) };

export function animationOfFrames(session: Session, frames: readonly FrameSource[], options: unknown): KilnAnimation {
  const { delayMs: usualDelayMs, repeats } = parseOptions('fromFrames', FROM_FRAMES_OPTIONS, options);
  if (!Array.isArray(frames) || frames.length === 0) {
    throw invalidParameter('fromFrames', 'the frames', 'a list of one or more images', frames);
  }
  const parsed = Array.from(frames, (frame: unknown, i) => {
    const { image, delayMs = usualDelayMs } = isPlainObject(frame) ? frame : { image: frame, delayMs: undefined };
    if (!(image instanceof KilnImage)) {
      throw invalidParameter('fromFrames', `frame ${i}`, 'an image or { image, delayMs }', frame);
    }
    return { node: image.node, delayMs: parseParameter('fromFrames', `frame ${i}'s delayMs`, DELAY, delayMs) };
  });
  const nodes = parsed.map(({ node }) => node);
  const delaysMs = parsed.map(({ delayMs }) => delayMs);
  for (const [i, { type }] of nodes.entries()) checkSameSize('fromFrames', i, type, nodes[0].type);
  return new KilnAnimation(session, sequenceOfNodes(nodes, delaysMs, repeats));
}
