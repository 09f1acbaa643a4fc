import { parseOptions } from '../../core/parameters.js';
import type { VideoFormat } from '../../formats/video/video-formats.js';
import type { FileBytes } from '../../runtime/codecs.js';
import type { Session } from '../../runtime/session.js';
import type { FrameSequence } from '../animation/frame-sequence.js';
import { type FrameStream, framesOf, shownDelay } from '../frames/frame-stream.js';
import type { Footage } from './clip.js';
import { type Producer, produceBytes, produceFile } from './destinations.js';
import { CLIP_FORMAT, parseSaveOptions, VIDEO_ENCODE_OPTIONS } from './options.js';
import { listedTimeline } from './timeline.js';
import { writeVideo } from './writing.js';

type Frames = FrameSequence | FrameStream;

export function encodeAsVideo(
  session: Session,
  source: Frames,
  format: VideoFormat,
  options: unknown,
): Promise<FileBytes> {
  return produceBytes(session.platform, videoOfAnimation(session, source, format, options));
}

export function saveAsVideo(
  session: Session,
  source: Frames,
  format: VideoFormat,
  path: string,
  options: unknown,
): Promise<void> {
  session.assertOpen('save');
  const { overwrite, rest } = parseSaveOptions(options, CLIP_FORMAT.optional());
  return produceFile(session.platform, path, overwrite, videoOfAnimation(session, source, format, rest));
}

/** Writes an animation as a video, which plays it once. */
export function videoOfAnimation(
  session: Session,
  source: Frames,
  format: VideoFormat,
  options: unknown,
  warn = session.settings.onWarning,
): Producer {
  const settings = parseOptions('encode', VIDEO_ENCODE_OPTIONS, options);
  return (sink) => writeVideo({ session, footage: footageOf(source), settings, warn }, format, sink);
}

function footageOf(source: Frames): Footage {
  // A caller may well mean 10 ms, for 100 frames a second.
  const shown = (delayMs: number): number => (source.hasStoredDelays || delayMs === 0 ? shownDelay(delayMs) : delayMs);
  const timesMs = [0];
  for (const delayMs of 'frames' in source ? [] : source.delaysMs)
    timesMs.push(timesMs[timesMs.length - 1] + shown(delayMs));
  return {
    repeats: source.repeats,
    warnings: source.warnings,
    timeline: 'frames' in source ? undefined : listedTimeline(timesMs),
    async *frames(signal) {
      let timeMs = 0;
      for await (const frame of framesOf(source, signal)) {
        const delayMs = shown(frame.delayMs);
        yield { ...frame, timeMs, delayMs };
        timeMs += delayMs;
      }
    },
  };
}
