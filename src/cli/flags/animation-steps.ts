import type { Command } from 'commander';
import type { KilnAnimation } from '../../api/animation/animation.js';
import { type FrameRange, shownDelay } from '../../api/frames/frame-stream.js';
import { listOperations } from '../../api/listing.js';
import type { KilnVideo } from '../../api/video/video.js';
import type { AnimationEdit, CodedStep } from '../../batch/instructions.js';
import { KilnError, locateErrors, show } from '../../core/errors.js';
import type { OperationInfo } from '../../operations/descriptions.js';
import { UsageError } from '../terminal.js';
import { stepOf } from './step-flags.js';
import { numberIn, numberOrText } from './values.js';

export function addRepeatsFlag(command: Command, byDefault: string): Command {
  const parse = (text: string): unknown =>
    text.toLowerCase() === 'forever' ? Number.POSITIVE_INFINITY : numberOrText(text);
  return command.option('--repeats <count|forever>', `plays after the first (default: ${byDefault})`, parse);
}

/** Adds the flags for animations and videos to `apply`. `found` is called with each step, in the order of the command line. */
export function addAnimationFlags(command: Command, found: (step: CodedStep) => void): void {
  const addStep = (
    flags: string,
    doc: string,
    edit: (animation: KilnAnimation, text: string) => KilnAnimation,
    editVideo: (video: KilnVideo, text: string) => KilnVideo = refuseVideo,
  ): void => {
    const [flag] = flags.split(' ');
    command.option(flags, doc).on(`option:${flag.slice(2)}`, (given?: string | null) => {
      const text = given ?? '';
      const transform: AnimationEdit = {
        edit: (animation) => locateErrors(flag, () => edit(animation, text)),
        editVideo: (video) => locateErrors(flag, () => editVideo(video, text)),
      };
      found({ name: flag, identity: text, transform });
    });
  };
  addStep(
    '--frames <start:end>',
    'keep the frames from start up to end, counted from 0',
    (animation, text) => animation.trim(...parseRange(text)),
    (video, text) => trimToFrames(video, rangeIn(video.frameCount, text)),
  );
  addStep(
    '--trim <start:end>',
    'keep the part between two times, in seconds, such as 2:9.5',
    (animation, text) => trimByTime(animation, ...parseTimes(text)),
    (video, text) => video.trim(...parseTimes(text)),
  );
  addStep('--reverse', 'play backwards', (animation) => animation.reverse());
  addStep('--speed <factor>', 'play this many times as fast', (animation, text) =>
    animation.speed(numberIn('factor')(text) as number),
  );
  addStep('--equalize-together [value]', 'as --equalize, by one histogram of all frames', (animation, text) => {
    const { op: _, ...parameters } = stepOf(
      listOperations().find(({ name }) => name === 'equalize') as OperationInfo,
      text,
    );
    return animation.equalize(parameters);
  });
  addRepeatsFlag(command, "the input's");
}

/** Reads `10:20`, `10:`, `:-1`, or `7` for that one frame. */
export function parseRange(text: string): [start: number, end?: number] {
  const [, start, colon, end] = /^(-?\d+)?(:)?(-?\d+)?$/.exec(text) ?? [];
  if (colon) return [Number(start ?? 0), end === undefined ? undefined : Number(end)];
  if (start && !end) return [Number(start), Number(start) + 1 || undefined];
  throw new UsageError(`--frames: expected start:end or one frame's number, got ${show(text)}`);
}

/** The frames that `--frames` names, of so many. A pipe has no end to count from. */
export function rangeIn(frameCount: number, text: string): FrameRange {
  const [start, stop = frameCount] = parseRange(text);
  const [first, end] = [start, stop].map((index) => (index < 0 ? frameCount + index : index));
  const countsFromEnd = start < 0 || stop < 0;
  if (first >= 0 && first < end && end <= frameCount && (Number.isFinite(frameCount) || !countsFromEnd))
    return { first, end };
  const among = Number.isFinite(frameCount) ? `of the ${frameCount} frames` : "frames, counted from a pipe's start";
  throw new KilnError('invalid-parameter', `expected one or more ${among}, got ${show(text)}`);
}

export function trimToFrames(video: KilnVideo, { first, end }: FrameRange): KilnVideo {
  const { timeOf } = video.clip.timeline;
  return video.trim(timeOf(first), timeOf(end));
}

/** Reads `2:9.5`, `2:` or `:800ms`. */
function parseTimes(text: string): [startMs: number, endMs: number] {
  const [start, end, ...others] = text.split(':').map((time) => (time === '' ? undefined : numberIn('seconds')(time)));
  if (!text.includes(':') || others.length > 0 || typeof start === 'string' || typeof end === 'string') {
    throw new UsageError(
      `--trim: expected start:end in seconds, such as 2:9.5, got ${show(text)}; for a border, use --trim-border`,
    );
  }
  return [1000 * (start ?? 0), 1000 * (end ?? Number.POSITIVE_INFINITY)];
}

/** The frames that are on show between two times. */
function trimByTime(animation: KilnAnimation, startMs: number, endMs: number): KilnAnimation {
  let timeMs = 0;
  const shown = animation.delaysMs.flatMap((delayMs, index) => {
    const isInTime = timeMs < endMs;
    timeMs += shownDelay(delayMs);
    return isInTime && timeMs > startMs ? [index] : [];
  });
  if (shown.length > 0 && endMs > startMs) return animation.trim(shown[0], shown[0] + shown.length);
  throw new KilnError('invalid-parameter', `expected a part of the animation, which lasts ${timeMs / 1000} s`);
}

function refuseVideo(): never {
  throw new KilnError('invalid-parameter', 'it is for animations, and not for videos');
}
