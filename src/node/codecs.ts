import type { Sharp } from 'sharp';
import type { DecodedPicture, EncoderSettings } from '../api/platform.js';
import { asKilnError, KilnError, reasonOf } from '../core/errors.js';
import { viewAs } from '../core/memory.js';
import { checkPixelCount, isOpaque, type Picture } from '../core/pixels.js';
import type { FileFormat } from '../formats/file-formats.js';

type SharpFactory = typeof import('sharp').default;

/** It takes about 100 ms to load, which a program that opens no files should not pay. */
async function loadSharp(): Promise<SharpFactory> {
  try {
    return (await import('sharp')).default;
  } catch (error) {
    throw asKilnError(error, 'unsupported-format', 'image files need the sharp package, which did not load');
  }
}

export async function decode(bytes: Uint8Array, name: string, maxPixels: number): Promise<DecodedPicture> {
  const sharp = await loadSharp();
  try {
    // failOn stays at its default: anything lower accepts a bad checksum.
    const file = sharp(bytes, { autoOrient: true, limitInputPixels: false });
    const { format, width, height, hasAlpha, channels, compression } = await file.metadata();
    checkPixelCount(name, width, height, maxPixels);
    const { data: raw, info } = await file
      .toColourspace('srgb')
      .ensureAlpha()
      .raw()
      .toBuffer({ resolveWithObject: true });
    const data = viewAs(Uint8ClampedArray, raw);
    return {
      width: info.width,
      height: info.height,
      data,
      opaque: !hasAlpha || isOpaque(data),
      gray: channels <= 2,
      fileFormat: format === 'heif' && compression === 'av1' ? 'avif' : format,
    };
  } catch (error) {
    if (!/unsupported image format/.test(reasonOf(error)))
      throw asKilnError(error, 'damaged-file', `${name} is damaged or cut off`);
    throw new KilnError(
      'unsupported-format',
      `${name} is not an image: expected JPEG, PNG, WebP, AVIF, TIFF, GIF or PPM`,
    );
  }
}

export async function encode(
  picture: Picture,
  format: FileFormat,
  settings: EncoderSettings,
): Promise<Uint8Array<ArrayBuffer>> {
  const sharp = await loadSharp();
  const { width, height, data, opaque, gray } = picture;
  try {
    let image = sharp(data, { raw: { width, height, channels: 4 }, limitInputPixels: false });
    if (opaque) image = image.removeAlpha();
    else if (format === 'jpeg') image = image.flatten({ background: 'white' });
    if (gray) image = image.toColourspace('b-w');
    return (await withEncoder(image, format, settings).toBuffer()) as Uint8Array<ArrayBuffer>;
  } catch (error) {
    throw asKilnError(error, 'write-failed', `cannot encode ${width}×${height} pixels as ${format}`);
  }
}

function withEncoder(image: Sharp, format: FileFormat, { quality, lossless }: EncoderSettings): Sharp {
  if (format === 'jpeg') return image.jpeg({ quality });
  if (format === 'webp') return image.webp({ quality, lossless });
  if (format === 'avif') return image.avif({ quality, lossless });
  // sharp's default for TIFF is JPEG compression, and a quality would give a PNG a palette.
  return format === 'tiff' ? image.tiff({ compression: 'lzw' }) : image.png();
}
