// From a picture that suits its format to the file's bytes. Codecs write the pixels, and Kiln adds the tags.
import { throwIfAborted } from '../../core/async/abort.js';
import { bytesOf } from '../../core/memory.js';
import { formatOf, type Picture } from '../../core/pixels.js';
import { tagAvif } from '../../formats/avif/tag.js';
import { tagBmp } from '../../formats/bmp/tags.js';
import { writeBmp } from '../../formats/bmp/write.js';
import { type IndexedPicture, indexExactly, MOST_COLORS } from '../../formats/color-index.js';
import type { FileFormat } from '../../formats/file-formats.js';
import type { Metadata, Tags } from '../../formats/header.js';
import { tagJpeg } from '../../formats/jpeg/header.js';
import { writeNetpbm } from '../../formats/netpbm/write.js';
import { tagTiff } from '../../formats/tiff/header.js';
import { tagWebp } from '../../formats/webp/header.js';
import { indexPixels } from '../../kernels/color/palette/palette.js';
import type { Encoders, FileBytes, Warn } from '../../runtime/codecs.js';
import type { Platform } from '../../runtime/platform.js';
import type { Compute } from '../../runtime/session.js';
import { nodeOfPicture } from '../image/pixel-io.js';
import { computeBytes, quantize } from '../palette/quantize.js';
import type { EncodeSettings } from './encode-options.js';
import { ignoredOptions, NOT_LOSSLESS } from './ignored-options.js';
import { hasAny, tagsFor } from './tags.js';

export interface Encoding {
  readonly platform: Platform;
  readonly compute: Compute;
  readonly warn: Warn;
  readonly metadata?: Metadata;
}

/** A grey of more levels is as small without a palette. */
const MOST_PACKED_GRAYS = 16;

export async function encodePicture(
  encoding: Encoding,
  given: Picture,
  format: FileFormat,
  settings: EncodeSettings,
): Promise<FileBytes> {
  const { platform, warn, metadata } = encoding;
  const encoders = await platform.loadEncoders();
  for (const warning of ignoredOptions(format, settings, encoders.lacks)) warn(warning);
  const tags = tagsFor(given, format, settings, metadata);
  const picture = { ...given, gray: given.gray && !tags.profile };
  if (format === 'png') return encoders.wrap(await encodePng(encoding, encoders, picture, settings, tags));
  if (format === 'gif') return encoders.wrap(await encodeGif(encoding, picture, settings));
  if (format === 'bmp') return tagBmp(writeBmp(picture), tags);
  if (format === 'ppm' || format === 'pgm') return writeNetpbm(picture, format);

  const file = await encoders.other(picture, format, settings);
  if (format === 'tiff') return encoders.wrap(tagTiff(file, tags));
  if (!hasAny(tags)) return encoders.wrap(file);
  const tooLong = (kind: string): void => warn(`the ${kind} is left out: it is over the 64 KiB that a JPEG holds`);
  return encoders.wrap(
    format === 'jpeg' ? tagJpeg(file, tags, tooLong) : format === 'webp' ? tagWebp(file, tags) : tagAvif(file, tags),
  );
}

export function pauseOf({ yieldToEventLoop }: Platform, signal?: AbortSignal): () => Promise<void> {
  return () => yieldToEventLoop().then(() => throwIfAborted(signal));
}

async function encodePng(
  encoding: Encoding,
  encoders: Encoders,
  picture: Picture,
  settings: EncodeSettings,
  tags: Tags,
): Promise<FileBytes> {
  const { colors, lossless, signal } = settings;
  const limit = colors ?? (picture.gray && picture.opaque ? MOST_PACKED_GRAYS : MOST_COLORS);
  const exact =
    formatOf(picture.data) === 'u8'
      ? await indexExactly(picture, limit, pauseOf(encoding.platform, signal))
      : undefined;
  if (exact || !colors) return encoders.png(picture, { ...settings, tags, indexed: exact, isExact: true });
  if (lossless) encoding.warn(NOT_LOSSLESS);
  return encoders.png(picture, {
    ...settings,
    tags,
    indexed: await reduceColors(encoding.compute, picture, colors, settings),
  });
}

async function reduceColors(
  compute: Compute,
  picture: Picture,
  colors: number,
  { dither = 0, effort }: EncodeSettings,
): Promise<IndexedPicture> {
  const { width, height, opaque: solid, data } = picture;
  let hasClear = false;
  for (let at = 3; at < data.length && !solid && !hasClear; at += 4) hasClear = data[at] === 0;
  const image = nodeOfPicture(picture);
  const { palette } = await quantize(compute, image, { count: colors - Number(hasClear), solid, effort });
  const indices =
    palette.colors.length > 0
      ? await computeBytes(compute, indexPixels(image, palette, dither))
      : new Uint8Array(width * height);
  return { width, height, indices, palette: Int32Array.of(...palette.colors, ...(hasClear ? [0] : [])) };
}

/** A still is a GIF of one frame, which plays once. */
async function encodeGif(
  { platform, compute, warn }: Encoding,
  picture: Picture,
  settings: EncodeSettings,
): Promise<FileBytes> {
  const { GifEncoder } = await import('../animation/gif/encoder.js');
  const encoder = new GifEncoder({ compute, pause: pauseOf(platform, settings.signal) }, picture, settings);
  const frame = encoder.takeFrame();
  bytesOf(frame).set(picture.data);
  await encoder.add(frame, 0, picture.opaque);
  const file = await encoder.finish(0);
  if (settings.lossless && !encoder.isExact) warn(NOT_LOSSLESS);
  return file;
}
