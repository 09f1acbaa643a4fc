// The one stream of timed frames. Animations and videos both become one when they are played, mapped or saved.
import { throwIfAborted } from '../../core/async/abort.js';
import { allFinished } from '../../core/async/promises.js';
import { forEachConcurrently } from '../../core/async/semaphore.js';
import { KilnError } from '../../core/errors.js';
import type { Size } from '../../core/region.js';
import type { Metadata } from '../../formats/header.js';
import type { ImageNode } from '../../graph/nodes.js';
import type { FrameHistory } from '../../runtime/frame-history.js';
import type { FrameSequence } from '../animation/frame-sequence.js';
import { HistoriesInUse, lastingFrames } from './lasting.js';

export interface TimedFrame {
  readonly node: ImageNode;
  readonly delayMs: number;
  readonly metadata?: Metadata;
}

export interface StreamedFrame extends TimedFrame {
  readonly index: number;
  /** When it is first shown, counted from the first frame. */
  readonly timeMs: number;
  /** Those whose state it reads. It must then be asked for before the stream has gone three frames further. */
  readonly histories?: readonly FrameHistory[];
}

export interface FrameFacts {
  readonly repeats: number;
  /** It grows as damaged frames are decoded. */
  readonly warnings: readonly string[];
  /** The frames are a document's pages, and may differ in size. */
  readonly arePages?: boolean;
  /** The delays are an animation file's, of which players do not honour the shortest. */
  readonly hasStoredDelays?: boolean;
}

/** The indices from `first` up to, but not including, `end`. */
export interface FrameRange {
  readonly first: number;
  readonly end: number;
}

/** Frames that come in order. Each call of `frames` is a pass of its own. */
export interface FrameStream extends FrameFacts {
  /** Only a video is ever asked for a range. */
  frames(signal?: AbortSignal, range?: FrameRange): AsyncIterable<StreamedFrame>;
}

/** One to decode, one to compute and one to read back. */
const FRAMES_UNDER_WAY = 3;

/** How long a player shows an animation's frame. */
export function shownDelay(delayMs: number): number {
  return delayMs <= 10 ? 100 : delayMs;
}

/** Gives an animation's frames their indices and times. */
export async function* placeInTime(frames: AsyncIterable<TimedFrame>): AsyncGenerator<StreamedFrame> {
  let [index, timeMs] = [0, 0];
  for await (const frame of frames) {
    yield { ...frame, index: index++, timeMs };
    timeMs += shownDelay(frame.delayMs);
  }
}

export function framesOf(source: FrameSequence | FrameStream, signal?: AbortSignal): AsyncIterable<StreamedFrame> {
  return 'frames' in source ? source.frames(signal) : placeInTime(inOrder(source, signal));
}

async function* inOrder(sequence: FrameSequence, signal: AbortSignal | undefined): AsyncGenerator<TimedFrame> {
  for (const [index, delayMs] of sequence.delaysMs.entries()) {
    throwIfAborted(signal);
    yield { node: await sequence.nodeAt(index, signal), delayMs, metadata: sequence.metadata?.[index] };
  }
}

/** Starts `use` on each frame in turn, and goes on to decode the next while the last few are still under way. */
export function forEachFrame(
  source: FrameSequence | FrameStream,
  signal: AbortSignal | undefined,
  use: (frame: StreamedFrame) => Promise<unknown>,
): Promise<void> {
  return forEachConcurrently(lastingFrames(framesOf(source, signal), signal), FRAMES_UNDER_WAY, use);
}

/** Like `forEachFrame`, where `compute` makes its request at once, and what it gives is taken in the frames' order. */
export async function computeFrames<Result>(
  source: FrameSequence | FrameStream,
  signal: AbortSignal | undefined,
  compute: (frame: StreamedFrame) => Promise<Result>,
  take: (result: Result, frame: StreamedFrame) => unknown,
): Promise<void> {
  let previous: Promise<unknown> | undefined;
  const inUse = new HistoriesInUse();
  const use = async (frame: StreamedFrame): Promise<void> => {
    inUse.add(frame);
    const computing = compute(frame);
    previous = allFinished([computing, previous ?? computing]).then(async () => take(await computing, frame));
    await previous;
  };
  await forEachConcurrently(framesOf(source, signal), FRAMES_UNDER_WAY, use).finally(() => inUse.clear());
}

export function checkSameSize(owner: string, index: number, frame: Size, others: Size): void {
  if (frame.width === others.width && frame.height === others.height) return;
  throw new KilnError(
    'invalid-parameter',
    `${owner}: every frame must be ${others.width}×${others.height}, but frame ${index} is ${frame.width}×${frame.height}`,
  );
}
