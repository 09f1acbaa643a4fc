import type { FrameStream, StreamedFrame } from '../frames/frame-stream.js';
import { lastingFrames } from '../frames/lasting.js';

/** A tick takes the frame that is on show this far into it. Frames seldom start there, so rounded times change nothing. */
const SAMPLE_POINT = 0.3;

/** Moves each frame to the ticks of a rate, and leaves out those that get none. Indices stay the source's. */
export function onTicks(source: FrameStream, rateFor: (frame: StreamedFrame) => number): FrameStream {
  return {
    ...source,
    async *frames(signal) {
      let ticks = 0;
      let last: StreamedFrame | undefined;
      for await (const frame of source.frames(signal)) {
        last = frame;
        const tickMs = 1000 / rateFor(frame);
        const end = Math.ceil((frame.timeMs + frame.delayMs) / tickMs - SAMPLE_POINT);
        if (end <= ticks) continue;
        yield { ...frame, timeMs: ticks * tickMs, delayMs: (end - ticks) * tickMs };
        ticks = end;
      }
      if (last && ticks === 0) yield { ...last, timeMs: 0, delayMs: 1000 / rateFor(last) };
    },
  };
}

/** A frame that is shorter than `shortestMs` takes the time of those after it, which are left out. */
export function withoutShortFrames(source: FrameStream, shortestMs: number): FrameStream {
  return {
    ...source,
    async *frames(signal) {
      let held: StreamedFrame | undefined;
      for await (const frame of lastingFrames(source.frames(signal), signal)) {
        held = held ? { ...held, delayMs: held.delayMs + frame.delayMs } : frame;
        if (Math.round(held.delayMs) < shortestMs) continue;
        yield held;
        held = undefined;
      }
      if (held) yield { ...held, delayMs: shortestMs };
    },
  };
}
