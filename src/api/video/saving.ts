import { invalidParameter, parseOptions, parseParameter } from '../../core/parameters.js';
import { extensionOf, refuseExtension } from '../../formats/file-formats.js';
import type { FileBytes } from '../../runtime/codecs.js';
import type { Session } from '../../runtime/session.js';
import { checkWebpSize, encodeFrames } from '../animation/saving.js';
import { SHORTEST_DELAY_MS } from '../animation/timing.js';
import type { FrameStream } from '../frames/frame-stream.js';
import type { Clip } from './clip.js';
import { type Producer, produceBytes, produceFile, produceStream } from './destinations.js';
import {
  CLIP_FORMAT,
  CLIP_FORMATS,
  type ClipFormat,
  ignoredCodecOptions,
  parseSaveOptions,
  VIDEO_ENCODE_OPTIONS,
  type VideoSaveOptions,
} from './options.js';
import { onTicks, withoutShortFrames } from './retiming.js';
import { durationOf } from './timeline.js';
import { noFrames, type VideoSaving, warnOfLostSound, writeVideo } from './writing.js';

export async function encodeClip(session: Session, clip: Clip, name: unknown, options: unknown): Promise<FileBytes> {
  session.assertOpen('encode');
  const format = parseParameter('encode', 'format', CLIP_FORMAT, name);
  return produceBytes(session.platform, producerOf(session, clip, format, options));
}

export async function saveClip(session: Session, clip: Clip, destination: unknown, options: unknown): Promise<void> {
  session.assertOpen('save');
  const isStream = destination instanceof WritableStream && !destination.locked;
  if (!isStream && (typeof destination !== 'string' || destination === '')) {
    throw invalidParameter(
      'save',
      'the destination',
      'a file name, or a WritableStream that is not locked',
      destination,
    );
  }
  const saving = parseSaveOptions(options, isStream ? CLIP_FORMAT : CLIP_FORMAT.optional());
  const { format = formatOf(destination as string), overwrite, rest } = saving;
  const produce = producerOf(session, clip, format, rest);
  if (isStream) return produceStream(destination, rest.signal, produce);
  return produceFile(session.platform, destination as string, overwrite, produce);
}

function formatOf(path: string): ClipFormat {
  return CLIP_FORMAT.parse(extensionOf(path)) ?? refuseExtension(path, CLIP_FORMATS);
}

export function producerOf(
  session: Session,
  clip: Clip,
  format: ClipFormat,
  options: unknown,
  warn = session.settings.onWarning,
): Producer {
  const saving = { session, footage: clip, settings: parseOptions('encode', VIDEO_ENCODE_OPTIONS, options), warn };
  if (format !== 'gif' && format !== 'webp') return (sink) => writeVideo(saving, format, sink);
  return async (sink) => sink.write(await encodeAnimated(saving, clip, format, options as VideoSaveOptions), 0);
}

async function encodeAnimated(
  saving: VideoSaving,
  clip: Clip,
  format: 'gif' | 'webp',
  { codec: _codec, bitRate: _bitRate, frameRate, mute: _mute, onProgress, ...options }: VideoSaveOptions = {},
): Promise<FileBytes> {
  const { session, settings, warn } = saving;
  const { timeline } = clip;
  const total = timeline.frameCount;
  for (const warning of ignoredCodecOptions(format, settings)) warn(warning);
  warnOfLostSound(saving, format);
  if (format === 'webp' && timeline.isEven && Number.isFinite(total)) {
    // At least every other frame of the fastest rate is kept, so too many are refused before they are decoded.
    const rate = Math.min(frameRate ?? timeline.frameRate, timeline.frameRate, 500 / SHORTEST_DELAY_MS);
    checkWebpSize(session, clip.size(), Math.floor((rate * durationOf(timeline)) / 1000));
  }
  const playable = withoutShortFrames(frameRate ? onTicks(clip, () => frameRate) : clip, SHORTEST_DELAY_MS);
  let finished = 0;
  const counted: FrameStream = {
    ...playable,
    async *frames(signal) {
      for await (const frame of playable.frames(signal)) {
        yield { ...frame, index: finished++ };
        if (frame.index + 1 < total) onProgress?.({ finished: frame.index + 1, total });
      }
      if (finished === 0) throw noFrames();
    },
  };
  const bytes = await encodeFrames(session, counted, format, options, warn);
  if (Number.isFinite(total)) onProgress?.({ finished: total, total });
  return bytes;
}
