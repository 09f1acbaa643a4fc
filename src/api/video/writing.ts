// From frames to a video file. While the decoder works on later frames and the encoder on earlier ones, each on threads
// of its own, up to three are with the backend. Each stage waits for the next, so memory does not grow.
import { throwIfAborted } from '../../core/async/abort.js';
import type { Color } from '../../core/color.js';
import { KilnError } from '../../core/errors.js';
import type { Size } from '../../core/region.js';
import type { ByteSink } from '../../formats/video/byte-file.js';
import type { VideoFormat } from '../../formats/video/video-formats.js';
import { flattenOnto } from '../../kernels/layers/flatten.js';
import type { Warn } from '../../runtime/codecs.js';
import type { Session } from '../../runtime/session.js';
import { checkSameSize, computeFrames, type StreamedFrame } from '../frames/frame-stream.js';
import type { Planes } from '../image/plane-io.js';
import { preparePlanes } from '../image/to-planes.js';
import type { Footage } from './clip.js';
import { containerWriter } from './container/writing.js';
import { ignoredForVideo, type VideoSettings } from './options.js';
import { onTicks } from './retiming.js';
import { y4mWriter } from './y4m/writing.js';

/** One saving of a video. */
export interface VideoSaving {
  readonly session: Session;
  readonly footage: Footage;
  readonly settings: VideoSettings;
  readonly warn: Warn;
}

const BLACK: Color = [0, 0, 0, 1];

export async function writeVideo(saving: VideoSaving, format: VideoFormat, sink: ByteSink): Promise<void> {
  const { session, footage, settings, warn } = saving;
  const { signal, background = BLACK, onProgress } = settings;
  const { timeline } = footage;
  throwIfAborted(signal);
  for (const warning of ignoredForVideo(format, settings)) warn(warning);
  const isY4m = format === 'y4m';
  if (isY4m) warnOfLostSound(saving, format);
  let rate = settings.frameRate ?? (isY4m || timeline?.isEven ? timeline?.frameRate : undefined);
  const frames = rate || isY4m ? onTicks(footage, ({ delayMs }) => (rate ??= 1000 / delayMs)) : footage;
  const writer = isY4m ? y4mWriter(saving, sink) : await containerWriter(saving, format, sink, rate);

  const spare: Planes['data'][] = [];
  let size: Size | undefined;
  async function render({ node: frame, index }: StreamedFrame): Promise<Planes> {
    size ??= frame.type;
    checkSameSize('a video', index, frame.type, size);
    const { node, ...layout } = writer.fit(flattenOnto(frame, background));
    return session.request('encode', () => preparePlanes(session, node, { ...layout, into: spare.pop(), signal }));
  }

  const total = timeline?.frameCount ?? Number.POSITIVE_INFINITY;
  let [finished, isRetimed] = [0, false];
  async function take(planes: Planes, { index, timeMs, delayMs }: StreamedFrame): Promise<void> {
    const copies = rate ? Math.round((delayMs * rate) / 1000) : 1;
    for (let copy = 0; copy < copies; copy++) {
      throwIfAborted(signal);
      await writer.add(planes, { timeMs: timeMs + (copy * delayMs) / copies, delayMs: delayMs / copies });
    }
    spare.push(planes.data);
    isRetimed ||= copies > 1 || index > finished;
    finished = index + 1;
    onProgress?.({ finished, total });
  }

  try {
    await computeFrames(frames, signal, render, take);
    if (finished === 0) throw noFrames();
    await writer.finish();
    throwIfAborted(signal);
  } catch (error) {
    await writer.cancel();
    throw error;
  }
  if (Number.isFinite(total) && finished < total) onProgress?.({ finished: total, total });
  if (isY4m && isRetimed && !settings.frameRate) {
    warn(`y4m has one frame rate, so frames are repeated or left out to give ${+(rate as number).toFixed(3)} a second`);
  }
}

export function warnOfLostSound({ footage: { sound }, settings, warn }: VideoSaving, format: string): void {
  if (sound && !settings.mute) warn(`${format} holds no sound, so that of ${sound.name} is left out`);
}

/** A pipe may end before the part that was asked for. */
export function noFrames(): KilnError {
  return new KilnError('invalid-parameter', 'there are no frames to save: the video ends before the start of its trim');
}
