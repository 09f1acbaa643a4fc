import { number, satisfying } from '../../core/parameters.js';
import { shownDelay } from '../frames/frame-stream.js';
import { type FrameSequence, selectFrames } from './frame-sequence.js';

/** The longest delay that a GIF can store. */
export const LONGEST_DELAY_MS = 655_350;
/** The shortest delay of a GIF that players honour. */
export const SHORTEST_DELAY_MS = 20;

export const DELAY = number(0, LONGEST_DELAY_MS);

export const REPEATS = satisfying<number>(
  'integer',
  'a whole number from 0 to 65535, or Infinity',
  (input) => input === Number.POSITIVE_INFINITY || (typeof input === 'number' && (input & 0xffff) === input),
);

/**
 * Plays `factor` times as fast. A frame that would become too short to be honoured takes the time of those after it,
 * which are left out, since a player would otherwise slow the whole animation down.
 */
export function changeSpeed(sequence: FrameSequence, factor: number): FrameSequence {
  if (factor === 1) return sequence;
  const indices: number[] = [];
  const delaysMs: number[] = [];
  for (const [index, delayMs] of sequence.delaysMs.entries()) {
    const scaled = shownDelay(delayMs) / factor;
    if (factor > 1 && index > 0 && delaysMs[delaysMs.length - 1] < SHORTEST_DELAY_MS) {
      delaysMs[delaysMs.length - 1] += scaled;
    } else {
      indices.push(index);
      delaysMs.push(scaled);
    }
  }
  if (factor > 1) delaysMs.push(Math.max(SHORTEST_DELAY_MS, delaysMs.pop() as number));
  return selectFrames(sequence, indices, delaysMs);
}
