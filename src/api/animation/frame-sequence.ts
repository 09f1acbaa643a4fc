import type { Size } from '../../core/region.js';
import type { Metadata } from '../../formats/header.js';
import type { ImageNode } from '../../graph/nodes.js';
import type { FrameFacts, TimedFrame } from '../frames/frame-stream.js';

/** Frames that can be had in any order. Edits wrap one sequence in another. */
export interface FrameSequence extends FrameFacts {
  readonly delaysMs: readonly number[];
  /** For each frame, that of the file which it came from. */
  readonly metadata?: readonly (Metadata | undefined)[];
  /** By default the first frame's. */
  size(index?: number): Size;
  nodeAt(index: number, signal?: AbortSignal): Promise<ImageNode>;
  /** Decodes a frame that is about to be asked for, and runs none of the user's code. */
  prepare(index: number): Promise<unknown>;
}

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
