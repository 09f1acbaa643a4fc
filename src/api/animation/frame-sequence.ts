import { throwIfAborted } from '../../core/async/abort.js';
import { forEachConcurrently } from '../../core/async/semaphore.js';
import { KilnError } from '../../core/errors.js';
import type { Size } from '../../core/region.js';
import type { Metadata } from '../../formats/header.js';
import type { ImageNode } from '../../graph/nodes.js';

export interface TimedFrame {
  readonly node: ImageNode;
  readonly delayMs: number;
  readonly metadata?: Metadata;
}

interface Frames {
  readonly repeats: number;
  /** It grows as damaged frames are decoded. */
  readonly warnings: readonly string[];
  /** The frames are a document's pages, and may differ in size. */
  readonly arePages?: boolean;
}

/** Frames that come in order, and whose number is not known. */
export interface FrameStream extends Frames {
  frames(signal?: AbortSignal): AsyncIterable<TimedFrame>;
}

/** Frames that can be had in any order. Edits wrap one sequence in another. */
export interface FrameSequence extends Frames {
  readonly delaysMs: readonly number[];
  /** For each frame, that of the file which it came from. */
  readonly metadata?: readonly (Metadata | undefined)[];
  /** By default the first frame's. */
  size(index?: number): Size;
  nodeAt(index: number, signal?: AbortSignal): Promise<ImageNode>;
  /** Decodes a frame that is about to be asked for, and runs none of the user's code. */
  prepare(index: number): Promise<unknown>;
}

/** One to decode, one to compute and one to read back. */
const FRAMES_UNDER_WAY = 3;

export function sequenceOfFrames(frames: readonly TimedFrame[], repeats: number): FrameSequence {
  return {
    delaysMs: frames.map(({ delayMs }) => delayMs),
    metadata: frames.map(({ metadata }) => metadata),
    repeats,
    warnings: [],
    size: (index = 0) => frames[index].node.type,
    nodeAt: async (index) => frames[index].node,
    prepare: async () => {},
  };
}

/** The frames with these indices, in this order. */
export function selectFrames(
  sequence: FrameSequence,
  indices: readonly number[],
  delaysMs: readonly number[] = indices.map((index) => sequence.delaysMs[index]),
): FrameSequence {
  return {
    ...sequence,
    delaysMs,
    metadata: indices.map((index) => sequence.metadata?.[index]),
    size: (index = 0) => sequence.size(indices[index]),
    nodeAt: (index, signal) => sequence.nodeAt(indices[index], signal),
    prepare: (index) => sequence.prepare(indices[index]),
  };
}

export async function* framesOf(
  source: FrameSequence | FrameStream,
  signal?: AbortSignal,
): AsyncGenerator<TimedFrame & { index: number }> {
  let index = 0;
  if ('frames' in source) {
    for await (const frame of source.frames(signal)) yield { ...frame, index: index++ };
    return;
  }
  for (const delayMs of source.delaysMs) {
    throwIfAborted(signal);
    yield { node: await source.nodeAt(index, signal), delayMs, metadata: source.metadata?.[index], index: index++ };
  }
}

/** Starts `use` on each frame in turn, and goes on to decode the next while the last few are still under way. */
export function forEachFrame(
  source: FrameSequence | FrameStream,
  signal: AbortSignal | undefined,
  use: (frame: TimedFrame & { index: number }) => Promise<unknown>,
): Promise<void> {
  return forEachConcurrently(framesOf(source, signal), FRAMES_UNDER_WAY, use);
}

export function checkSameSize(owner: string, index: number, frame: Size, others: Size): void {
  if (frame.width === others.width && frame.height === others.height) return;
  throw new KilnError(
    'invalid-parameter',
    `${owner}: every frame must be ${others.width}×${others.height}, but frame ${index} is ${frame.width}×${frame.height}`,
  );
}
