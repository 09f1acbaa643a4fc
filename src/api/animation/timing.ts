import { KilnError } from '../../core/errors.js';
import { number, satisfying } from '../../core/parameters.js';
import type { AnimationFormat } from '../../runtime/animation-codecs.js';
import { type FrameSequence, selectFrames } from './frame-sequence.js';

/** The longest delay that a GIF can store. */
const LONGEST_DELAY_MS = 655_350;
/** The shortest delay of a GIF that players honour. */
const SHORTEST_DELAY_MS = 20;
const GIF_TICK_MS = 10;

export const DELAY = number(0, LONGEST_DELAY_MS);

export const REPEATS = satisfying<number>(
  'integer',
  'a whole number from 0 to 65535, or Infinity',
  (input) => input === Number.POSITIVE_INFINITY || (typeof input === 'number' && (input & 0xffff) === input),
);

/** How long a player shows a frame. */
export function shownDelay(delayMs: number): number {
  return delayMs <= 10 ? 100 : delayMs;
}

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

/** Rounds to what the format stores. Each error is carried into the next delay, so that 30 frames a second stay 30. */
export function storedDelays(delaysMs: readonly number[], format: AnimationFormat): number[] {
  const tick = format === 'gif' ? GIF_TICK_MS : 1;
  let owed = 0;
  return delaysMs.map((delayMs, index) => {
    if (delayMs > LONGEST_DELAY_MS) {
      throw new KilnError(
        'too-large',
        `frame ${index} lasts ${delayMs} ms, and a file holds at most ${LONGEST_DELAY_MS}`,
      );
    }
    // Rounding must not take a delay across the line below which players ignore it.
    if (shownDelay(delayMs) !== delayMs) return tick * Math.round(delayMs / tick);
    const stored = Math.max(10 + tick, tick * Math.round((delayMs + owed) / tick));
    owed = Math.max(-tick / 2, owed + delayMs - stored);
    return stored;
  });
}
