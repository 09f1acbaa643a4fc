import { throwIfAborted } from '../../core/async/abort.js';
import { forEachConcurrently } from '../../core/async/semaphore.js';
import { KilnError } from '../../core/errors.js';
import type { Size } from '../../core/region.js';
import type { ImageNode } from '../../graph/nodes.js';

/** What stands behind an animation: its timing, and a way to each frame. Edits wrap one sequence in another. */
export interface FrameSequence {
  readonly delaysMs: readonly number[];
  readonly repeats: number;
  /** It grows as damaged frames are decoded. */
  readonly warnings: readonly string[];
  size(): Size;
  nodeAt(index: number, signal?: AbortSignal): Promise<ImageNode>;
  /** Decodes a frame that is about to be asked for, and runs none of the user's code. */
  prepare(index: number): Promise<unknown>;
}

/** One to decode, one to compute and one to read back. */
const FRAMES_UNDER_WAY = 3;

export function sequenceOfNodes(
  nodes: readonly ImageNode[],
  delaysMs: readonly number[],
  repeats: number,
): FrameSequence {
  return {
    delaysMs,
    repeats,
    warnings: [],
    size: () => nodes[0].type,
    nodeAt: async (index) => nodes[index],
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
    nodeAt: (index, signal) => sequence.nodeAt(indices[index], signal),
    prepare: (index) => sequence.prepare(indices[index]),
  };
}

/** Starts `use` on each frame in turn, and goes on to decode the next while the last few are still under way. */
export function forEachFrame(
  sequence: FrameSequence,
  signal: AbortSignal | undefined,
  use: (node: ImageNode, index: number) => Promise<unknown>,
): Promise<void> {
  async function* frames(): AsyncGenerator<[ImageNode, number]> {
    for (const index of sequence.delaysMs.keys()) {
      throwIfAborted(signal);
      yield [await sequence.nodeAt(index, signal), index];
    }
  }
  return forEachConcurrently(frames(), FRAMES_UNDER_WAY, (frame) => use(...frame));
}

export function checkSameSize(owner: string, index: number, frame: Size, others: Size): void {
  if (frame.width === others.width && frame.height === others.height) return;
  throw new KilnError(
    'invalid-parameter',
    `${owner}: every frame must be ${others.width}×${others.height}, but frame ${index} is ${frame.width}×${frame.height}`,
  );
}
