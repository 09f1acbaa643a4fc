// The conversions that have a video at either end. A video is never in memory whole, coming or going.
import type { KilnEngine } from '../api/engine.js';
import { prepareEncode } from '../api/files/saving.js';
import { KilnImage } from '../api/image/image.js';
import { produceBytes } from '../api/video/destinations.js';
import { videoOfAnimation } from '../api/video/from-animation.js';
import { readVideo } from '../api/video/opening.js';
import type { VideoProgress } from '../api/video/options.js';
import { producerOf } from '../api/video/saving.js';
import { fileOfBlob, type PipeReader } from '../api/video/sources.js';
import type { KilnVideo } from '../api/video/video.js';
import { KilnError } from '../core/errors.js';
import { areaOf, type Size } from '../core/region.js';
import type { ByteFile, ByteSink } from '../formats/video/byte-file.js';
import { identifyVideo, type VideoFormat } from '../formats/video/video-formats.js';
import type { LoadedFile } from '../runtime/codecs.js';
import { atOnce, type Conversion, convert, editedAnimation, readingOf } from './convert.js';
import { encodeOptionsOf, videoOptionsOf } from './preset.js';

/** A picture or an animation, which is read whole, or a video, which is not. */
export type ConversionInput = LoadedFile | ByteFile | PipeReader;

export interface VideoConversion<Format> extends Omit<Conversion, 'format'> {
  readonly format: Format;
  readonly onProgress?: (progress: VideoProgress) => void;
}

/** For each pixel of a frame. An encoder looks dozens of frames ahead, and keeps several copies of each. */
const BYTES_PER_PIXEL = 256;

/** Tells apart a video that was read whole, since its name is a picture's. */
export function sorted(input: ConversionInput): ConversionInput {
  if (!('bytes' in input) || !identifyVideo(input.bytes)) return input;
  return fileOfBlob(new Blob([input.bytes as Uint8Array<ArrayBuffer>]), input.name);
}

export async function convertToVideo(
  kiln: KilnEngine,
  input: ConversionInput,
  conversion: VideoConversion<VideoFormat>,
  sink: ByteSink,
): Promise<void> {
  const { session } = kiln;
  const { format, warn, withMemory = atOnce } = conversion;
  const options = optionsOf(conversion);
  if ('bytes' in input) {
    const { animation } = await editedAnimation(kiln, input, conversion);
    return withMemory(bytesFor(animation), () =>
      videoOfAnimation(session, animation.source, format, options, warn)(sink),
    );
  }
  const video = await editedVideo(kiln, input, conversion);
  return withMemory(bytesFor(video), () => producerOf(session, video.clip, format, options, warn)(sink));
}

/** Like `convert`, for any input. */
export async function convertToPicture(
  kiln: KilnEngine,
  input: ConversionInput,
  conversion: VideoConversion<Conversion['format']>,
): Promise<Uint8Array> {
  if ('bytes' in input) return convert(kiln, input, conversion);
  const { session } = kiln;
  const { preset, format, signal, warn = session.settings.onWarning, withMemory = atOnce } = conversion;
  const video = await editedVideo(kiln, input, conversion);
  return withMemory(bytesFor(video), async () => {
    if (format === 'gif' || format === 'webp') {
      return produceBytes(session.platform, producerOf(session, video.clip, format, optionsOf(conversion), warn));
    }
    const { node } = (await video.frameAt(0, { signal })).image;
    const options = { ...encodeOptionsOf(preset.options), signal };
    const bytes = await session.request('encode', () => prepareEncode(session, node, format, options, { warn }));
    if (video.frameCount > 1)
      warn(`this ${format} is only the first frame of ${input.name}; for others, use "kiln frames"`);
    return bytes;
  });
}

async function editedVideo(
  { session }: KilnEngine,
  input: ByteFile | PipeReader,
  { preset, signal, warn }: VideoConversion<unknown>,
): Promise<KilnVideo> {
  const { maxTotalPixels, maxDurationMs } = preset.options;
  const reading = { ...readingOf(preset.options), maxTotalPixels, maxDurationMs, signal };
  return preset.transforms.reduce(
    (video, step) => {
      if ('measure' in step) {
        throw new KilnError('invalid-parameter', `${step.name}: it is for pictures and animations, and not for videos`);
      }
      return 'edit' in step ? step.editVideo(video) : video.map(({ node }) => new KilnImage(session, step(node)));
    },
    (await readVideo(session, input, reading, warn)).video,
  );
}

function optionsOf({ preset: { options }, signal, onProgress }: VideoConversion<unknown>): object {
  return { ...encodeOptionsOf(options), ...videoOptionsOf(options), repeats: options.repeats, signal, onProgress };
}

function bytesFor(frames: Size): number {
  return BYTES_PER_PIXEL * areaOf(frames);
}
