// Kiln writes PNG itself, and cuts a large JPEG into strips, so that both use every core. sharp does the rest whole.
import type { Sharp } from 'sharp';
import { packGray } from '../../core/channels.js';
import { asKilnError } from '../../core/errors.js';
import type { Picture } from '../../core/pixels.js';
import { areaOf } from '../../core/region.js';
import type { CodecFormat, EncoderSettings } from '../../runtime/platform.js';
import { encodeJpegInStrips, FEWEST_STRIPPED_PIXELS } from './jpeg.js';
import { loadSharp } from './load-sharp.js';
import { withMetadata } from './metadata.js';
import { encodePng, gainsByFilters } from './png.js';

/** libjpeg's fitting of its codes to a picture holds all of the picture's coefficients in memory. */
const MOST_OPTIMISED_PIXELS = 2 ** 26;

export async function encode(
  picture: Picture,
  format: CodecFormat,
  settings: EncoderSettings,
): Promise<Uint8Array<ArrayBuffer>> {
  const { quality, progressive, metadata } = settings;
  const isPlain = !progressive && !metadata;
  try {
    if (format === 'png' && isPlain) return await encodePng(picture);
    if (format === 'jpeg' && isPlain && areaOf(picture) >= FEWEST_STRIPPED_PIXELS) {
      return await encodeJpegInStrips(picture, async (strip) =>
        (await sharpOf(strip)).jpeg({ quality, optimiseCoding: false }).toBuffer(),
      );
    }
    const image = await withEncoder(await sharpOf(picture, metadata), picture, format, settings);
    return (await image.toBuffer()) as Uint8Array<ArrayBuffer>;
  } catch (error) {
    throw asKilnError(error, 'write-failed', `cannot encode ${picture.width}×${picture.height} pixels as ${format}`);
  }
}

async function sharpOf(picture: Picture, metadata?: EncoderSettings['metadata']): Promise<Sharp> {
  const sharp = await loadSharp();
  const { width, height, opaque, gray } = picture;
  const channels = gray && picture.channels === 4 ? (opaque ? 1 : 2) : picture.channels;
  // sharp's own way to grey goes through linear light.
  const data = channels === picture.channels ? picture.data : packGray(picture, channels as 1 | 2);
  const [graySpace, colorSpace] = data instanceof Uint16Array ? ['grey16', 'rgb16'] : ['b-w', 'srgb'];
  const space = channels < 3 ? graySpace : colorSpace;
  const raw = { width, height, channels } as const;
  const image = metadata
    ? await withMetadata(sharp, { data, raw, space }, metadata)
    : sharp(data, { raw, limitInputPixels: false });
  if (opaque) image.removeAlpha();
  return image.toColourspace(space);
}

async function withEncoder(
  image: Sharp,
  picture: Picture,
  format: CodecFormat,
  settings: EncoderSettings,
): Promise<Sharp> {
  const { quality, lossless, progressive } = settings;
  if (format === 'jpeg') {
    return image.jpeg({ quality, progressive, optimiseCoding: areaOf(picture) <= MOST_OPTIMISED_PIXELS });
  }
  if (format === 'webp') return image.webp({ quality, lossless, exact: lossless });
  if (format === 'avif') return image.avif({ quality, lossless });
  // sharp's default for TIFF is JPEG compression, and a quality would give a PNG a palette.
  if (format === 'tiff') return image.tiff({ compression: 'lzw' });
  return image.png({ progressive, adaptiveFiltering: await gainsByFilters(picture) });
}
