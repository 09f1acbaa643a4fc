import { throwIfAborted } from '../../core/abort.js';
import { KilnError } from '../../core/errors.js';
import type { Size } from '../../core/region.js';
import { allFinished, ignore } from '../../core/turns.js';
import type { ImageNode } from '../../graph/nodes.js';

/** What stands behind an animation: its timing, and a way to each frame. Edits wrap one reel in another. */
export interface Reel {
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

export function reelOfNodes(nodes: readonly ImageNode[], delaysMs: readonly number[], repeats: number): Reel {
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
  reel: Reel,
  indices: readonly number[],
  delaysMs: readonly number[] = indices.map((index) => reel.delaysMs[index]),
): Reel {
  return {
    ...reel,
    delaysMs,
    nodeAt: (index, signal) => reel.nodeAt(indices[index], signal),
    prepare: (index) => reel.prepare(indices[index]),
  };
}

/** Starts `use` on each frame in turn, and goes on to decode the next while the last few are still under way. */
export async function forEachFrame(
  reel: Reel,
  signal: AbortSignal | undefined,
  use: (node: ImageNode, index: number) => Promise<unknown>,
): Promise<void> {
  const underWay: Promise<unknown>[] = [];
  try {
    for (let index = 0; index < reel.delaysMs.length; index++) {
      throwIfAborted(signal);
      const used = use(await reel.nodeAt(index, signal), index);
      used.catch(ignore);
      underWay.push(used);
      if (underWay.length === FRAMES_UNDER_WAY) await underWay.shift();
    }
  } catch (error) {
    await Promise.allSettled(underWay);
    throw error;
  }
  await allFinished(underWay);
}

export function checkSameSize(owner: string, index: number, frame: Size, others: Size): void {
  if (frame.width === others.width && frame.height === others.height) return;
  throw new KilnError(
    'invalid-parameter',
    `${owner}: every frame must be ${others.width}×${others.height}, but frame ${index} is ${frame.width}×${frame.height}`,
  );
}
