// What lies behind a video: its frames, their times and its sound. Edits wrap one clip in another.
import type { InputAudioTrack } from 'mediabunny';
import type { Size } from '../../core/region.js';
import type { FrameStream } from '../frames/frame-stream.js';
import { countBefore, durationOf, indexAt, type Timeline, timingOf } from './timeline.js';

/** A file's audio, and the part of it that belongs to a clip. Times are the file's own, in seconds. */
export interface Sound {
  /** What messages call the file. */
  readonly name: string;
  readonly tracks: readonly InputAudioTrack[];
  /** When the clip's first frame is shown. */
  readonly zero: number;
  /** Each is infinite where that end has not been cut. */
  readonly start: number;
  readonly end: number;
}

/** What can be saved as a video. An iterator's frames have no timeline. */
export interface Footage extends FrameStream {
  readonly timeline?: Timeline;
  readonly sound?: Sound;
  /** Where the file has its chroma samples. A Y4M that is made from it keeps them there. */
  readonly chromaSiting?: 'left' | 'center';
}

export interface Clip extends Footage {
  readonly timeline: Timeline;
  size(): Size;
}

/** A cut moves by up to this much to fall between two frames, so that an even frame rate stays even. */
const FARTHEST_MOVE_MS = 100;

/** `startMs` is before the clip's end, and before `endMs`. */
export function trimClip(clip: Clip, startMs: number, endMs: number): Clip {
  const { timeline: whole, sound } = clip;
  const next = countBefore(whole, startMs);
  const end = Math.max(countBefore(whole, endMs), indexAt(whole, startMs) + 1);
  const movesStart = next < end && whole.timeOf(next) - startMs < FARTHEST_MOVE_MS;
  const [first, fromMs] = movesStart ? [next, whole.timeOf(next)] : [indexAt(whole, startMs), startMs];
  const toMs = whole.timeOf(end) - endMs >= FARTHEST_MOVE_MS ? endMs : whole.timeOf(end);
  const timeline: Timeline = {
    frameCount: end - first,
    frameRate: whole.frameRate,
    isEven: whole.isEven && movesStart && toMs === whole.timeOf(end),
    timeOf: (index) => Math.max(0, Math.min(toMs, whole.timeOf(first + index)) - fromMs),
  };
  return {
    ...clip,
    timeline,
    sound: sound && {
      ...sound,
      zero: sound.zero + fromMs / 1000,
      start: fromMs > 0 ? sound.zero + fromMs / 1000 : sound.start,
      // Sound may go on after the last frame.
      end: Math.min(sound.end, sound.zero + (endMs < durationOf(whole) ? toMs : endMs) / 1000),
    },
    async *frames(signal, range = { first: 0, end: timeline.frameCount }) {
      for await (const frame of clip.frames(signal, { first: first + range.first, end: first + range.end })) {
        yield { ...frame, ...timingOf(timeline, frame.index - first) };
      }
    },
  };
}
