import type { Metadata as Header, Sharp, SharpOptions } from 'sharp';
import { allocatePixels, expandToRgba } from '../../core/channels.js';
import { KilnError } from '../../core/errors.js';
import type { Channels } from '../../core/layout.js';
import { FULL_SCALE } from '../../core/layout.js';
import { checkPixelCount, isOpaque, type Picture, type PixelFormat, pixelArray } from '../../core/pixels.js';
import type { Size } from '../../core/region.js';
import { damagedFile } from '../../formats/file-checks.js';
import type { Outline } from '../../formats/readers.js';
import type { DecodedPicture, DecoderSettings, LoadedFile, Shrinking } from '../../runtime/platform.js';
import { loadSharp } from './load-sharp.js';
import { metadataOf } from './metadata.js';

// failOn stays at its default: anything lower accepts a bad checksum.
const READING: SharpOptions = { autoOrient: true, limitInputPixels: false };

const DEPTH_OF_FORMAT = { u8: 'uchar', u16: 'ushort', f32: 'float' } as const;
const DEEP_SPACES = ['rgb16', 'grey16'];
/** Those of deep TIFF files whose values are no levels of red, green and blue. */
const ABSOLUTE_SPACES = ['lab', 'labs', 'xyz'];

export const SHRINKING_FORMATS = ['jpeg', 'webp'];
/** The least shrinks for which sharp has libjpeg decode at an eighth, a quarter and a half of the size. */
const SHRINKS = [9, 5, 3];

const headers = new WeakMap<LoadedFile, Promise<Header>>();

/** It is read once, since a batch asks for it before it decodes. */
export function headerOf(file: LoadedFile): Promise<Header> {
  const header = headers.get(file) ?? loadSharp().then((sharp) => sharp(file.bytes, READING).metadata());
  headers.set(file, header);
  return header;
}

/** The size at which a picture in one of `SHRINKING_FORMATS` is decoded, where only a smaller one is needed. */
export function shrunkSize(upright: Size, { width, height, exactly }: Shrinking): Size {
  const fits = (it: number): boolean => upright.width >= it * (width || 1) && upright.height >= it * (height || 1);
  const shrink = ((width || height) && SHRINKS.find(fits)) || 1;
  if (shrink > 1 && exactly) return { width, height } as Size;
  return { width: Math.floor(upright.width / shrink), height: Math.floor(upright.height / shrink) };
}

export async function decode(file: LoadedFile, format: string, settings: DecoderSettings): Promise<DecodedPicture> {
  const sharp = await loadSharp();
  const header = await headerOf(file).catch((error: unknown) => {
    // sharp calls such a file an unsupported format.
    throw format === 'tiff' && !(error instanceof KilnError)
      ? damagedFile(file.name, 'its directory of tags is missing or unreadable')
      : error;
  });
  checkPixelCount(file.name, header.width, header.height, settings.maxPixels);
  const pixelFormat = pixelFormatOf(header, file.name);
  // On its way in, sharp would take a deep picture to Display P3, and a deep grey one nowhere.
  const convertsLast = pixelFormat === 'u16' && header.hasProfile && DEEP_SPACES.includes(header.space);
  const image = sharp(file.bytes, { ...READING, ignoreIcc: convertsLast || pixelFormat === 'f32' });
  if (convertsLast) image.toColourspace(header.space).withIccProfile('srgb', { attach: false });
  else image.toColourspace({ u8: 'srgb', u16: 'rgb16', f32: header.space }[pixelFormat]);
  if (settings.shrinkTo && SHRINKING_FORMATS.includes(format))
    shrinkOnLoad(image, header.autoOrient, settings.shrinkTo);
  const wanted = channelsOf(header);
  if (wanted === 4 && pixelFormat !== 'f32') image.ensureAlpha();
  if (wanted === 1 && pixelFormat !== 'f32') image.extractChannel(0);

  const depth = DEPTH_OF_FORMAT[pixelFormat];
  const { data: bytes, info } = await image.raw({ depth }).toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  const channels = info.channels === 2 ? 4 : info.channels;
  let data = pixelArray(pixelFormat, bytes);
  if (info.channels === 2) {
    data = expandToRgba(
      { width, height, channels: 2, pitch: 2 * width, data },
      allocatePixels(pixelFormat, width * height),
    );
  }
  if (header.format === 'heif' && pixelFormat === 'u16') stretchToFullScale(data, header.bitsPerSample ?? 16);
  const facts = {
    opaque: channels < 4 || !header.hasAlpha || isOpaque(data),
    gray: header.channels <= 2 || channels === 1,
  };
  return { width, height, channels, data, ...facts, metadata: metadataOf(header) };
}

/** What a file is decoded to, upright. */
export function outlineOf(header: Header, name: string): Outline {
  return { ...header.autoOrient, format: pixelFormatOf(header, name), channels: channelsOf(header) };
}

function channelsOf({ hasAlpha, channels }: Header): Channels {
  return hasAlpha ? 4 : channels === 1 ? 1 : 3;
}

function pixelFormatOf({ depth, space }: Header, name: string): PixelFormat {
  if (depth === 'uchar') return 'u8';
  if (depth === 'ushort' || ABSOLUTE_SPACES.includes(space)) return 'u16';
  if ((depth === 'float' || depth === 'double') && space !== 'cmyk') return 'f32';
  const expected = 'unsigned values of up to 16 bits, or floats of grey or RGB';
  throw new KilnError('unsupported-format', `${name}: expected ${expected}, got ${depth} values of ${space}`);
}

/** sharp only shifts 10 and 12 bits up, which leaves white a little grey and a solid alpha a little clear. */
function stretchToFullScale(data: Picture['data'], bits: number): void {
  const scale = FULL_SCALE.u16 / (2 ** 16 - 2 ** (16 - bits));
  for (let i = 0; i < data.length; i++) data[i] = Math.min(FULL_SCALE.u16, data[i] * scale + 0.5);
}

function shrinkOnLoad(image: Sharp, upright: Size, needed: Shrinking): void {
  const { width, height } = shrunkSize(upright, needed);
  if (width < upright.width) image.resize(width, height, { fit: 'fill' });
}
