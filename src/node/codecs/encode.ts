// Kiln writes PNG itself, and cuts a large JPEG into strips, so that both use every core. sharp does the rest whole.
import type { JpegOptions, Sharp, WebpOptions } from 'sharp';
import { packGray } from '../../core/channels.js';
import { asKilnError, KilnError } from '../../core/errors.js';
import { bytesOf } from '../../core/memory.js';
import type { Picture } from '../../core/pixels.js';
import { areaOf } from '../../core/region.js';
import { shorts, TAG } from '../../formats/tiff/directory.js';
import { onlyPage, STRAIGHT_ALPHA } from '../../formats/tiff/pages.js';
import { longs, writeTiff } from '../../formats/tiff/write.js';
import type { EncoderSettings, Encoders, FileBytes, RawAnimation } from '../../runtime/codecs.js';
import { encodeJpegInStrips, FEWEST_STRIPPED_PIXELS } from './jpeg.js';
import { loadSharp } from './load-sharp.js';
import { encodePng } from './png.js';

/** libjpeg's fitting of its codes to a picture holds all of the picture's coefficients in memory. */
const MOST_OPTIMISED_PIXELS = 2 ** 26;
/** From this effort up, JPEG has mozjpeg's settings, and TIFF has Deflate. */
const HIGH_EFFORT = 7;
const FULL_CHROMA_QUALITY = 90;
/** The most that sharp takes for a delay, and for a number of plays. */
const LARGEST_SETTING = 65535;

export const encoders: Encoders = {
  png: (picture, settings) => reported(picture, 'png', encodePng(picture, settings)),
  other: (picture, format, settings) => reported(picture, format, ENCODERS[format](picture, settings)),
  animatedWebp: (animation, settings) => reported(animation, 'webp', encodeAnimatedWebp(animation, settings)),
  wrap: (bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length),
};

const ENCODERS = { jpeg: encodeJpeg, webp: encodeWebp, avif: encodeAvif, tiff: encodeTiff };

function reported(
  { width, height }: Picture | RawAnimation,
  format: string,
  encoding: Promise<Uint8Array>,
): Promise<FileBytes> {
  return (encoding as Promise<FileBytes>).catch((error: unknown) => {
    throw asKilnError(error, 'write-failed', `cannot encode ${width}×${height} pixels as ${format}`);
  });
}

async function sharpOf(picture: Picture): Promise<Sharp> {
  const sharp = await loadSharp();
  const { width, height, opaque, gray } = picture;
  const channels = gray && picture.channels === 4 ? (opaque ? 1 : 2) : picture.channels;
  // sharp's own way to grey goes through linear light.
  const data = channels === picture.channels ? picture.data : packGray(picture, channels as 1 | 2);
  const [graySpace, colorSpace] = data instanceof Uint16Array ? ['grey16', 'rgb16'] : ['b-w', 'srgb'];
  const image = sharp(data, { raw: { width, height, channels }, limitInputPixels: false });
  if (opaque) image.removeAlpha();
  return image.toColourspace(channels < 3 ? graySpace : colorSpace);
}

/** From Kiln's 0 to 10, to a codec's 0 to `most`. */
function scaled(effort: number | undefined, most: number): number | undefined {
  return effort === undefined ? undefined : Math.round((effort * most) / 10);
}

async function encodeJpeg(picture: Picture, settings: EncoderSettings): Promise<Uint8Array> {
  const {
    quality,
    progressive,
    effort = 1,
    chromaSubsampling = (quality ?? 0) >= FULL_CHROMA_QUALITY ? '4:4:4' : '4:2:0',
  } = settings;
  const encode = async (part: Picture, options: JpegOptions): Promise<Uint8Array> =>
    (await sharpOf(part)).jpeg({ quality, chromaSubsampling, ...options }).toBuffer();
  if (effort >= HIGH_EFFORT) return encode(picture, { mozjpeg: true, optimiseScans: progressive !== false });
  if (progressive || areaOf(picture) < FEWEST_STRIPPED_PIXELS) {
    return encode(picture, { progressive, optimiseCoding: effort > 0 && areaOf(picture) <= MOST_OPTIMISED_PIXELS });
  }
  return encodeJpegInStrips(picture, (strip) => encode(strip, { optimiseCoding: false }), effort > 0);
}

function webpOptionsOf({ quality, lossless, effort }: EncoderSettings): WebpOptions {
  return { quality: lossless ? undefined : quality, lossless, effort: scaled(effort, 6) };
}

async function encodeWebp(picture: Picture, settings: EncoderSettings): Promise<Uint8Array> {
  return (await sharpOf(picture)).webp({ ...webpOptionsOf(settings), exact: settings.lossless }).toBuffer();
}

async function encodeAnimatedWebp(
  { width, height, data, delaysMs, repeats }: RawAnimation,
  settings: EncoderSettings,
): Promise<Uint8Array> {
  const long = delaysMs.findIndex((delayMs) => delayMs > LARGEST_SETTING);
  if (long >= 0) {
    const reason = `frame ${long} lasts ${delaysMs[long]} ms, and the WebP encoder takes at most ${LARGEST_SETTING}`;
    throw new KilnError('write-failed', `${reason}; save it as a GIF`);
  }
  const raw = { width, height: height * delaysMs.length, pageHeight: height, channels: 4 } as const;
  // sharp counts the first play too, and has 0 for no end.
  const loop = Number.isFinite(repeats) ? Math.min(repeats + 1, LARGEST_SETTING) : 0;
  const frames = (await loadSharp())(data, { raw, limitInputPixels: false });
  return frames.webp({ ...webpOptionsOf(settings), loop, delay: [...delaysMs] }).toBuffer();
}

async function encodeAvif(
  picture: Picture,
  { quality, lossless, effort, chromaSubsampling }: EncoderSettings,
): Promise<Uint8Array> {
  const bitdepth = picture.data instanceof Uint16Array ? 10 : 8;
  const options = {
    quality,
    lossless,
    effort: scaled(effort, 9),
    chromaSubsampling: lossless ? undefined : chromaSubsampling,
  };
  return (await sharpOf(picture)).avif({ ...options, bitdepth }).toBuffer();
}

const FLOAT = 3;
const [BLACK_IS_ZERO, RGB] = [1, 2];

async function encodeTiff(picture: Picture, { effort = 1 }: EncoderSettings): Promise<Uint8Array> {
  // sharp's default is JPEG compression.
  const compression = effort === 0 ? 'none' : effort < HIGH_EFFORT ? 'lzw' : 'deflate';
  if (!(picture.data instanceof Float32Array)) return (await sharpOf(picture)).tiff({ compression }).toBuffer();

  // sharp would change the floats, so it gets their bytes as a wider grey picture, and the tags are then put right.
  const { width, height, channels, data } = picture;
  const asBytes = { width: 4 * channels * width, height, channels: 1, opaque: true, gray: true, data: bytesOf(data) };
  const page = onlyPage(
    await (await sharpOf(asBytes as unknown as Picture)).tiff({ compression, predictor: 'none' }).toBuffer(),
  );
  const forEachChannel = (value: number): ReturnType<typeof shorts> => shorts(...new Array(channels).fill(value));
  page.directory.set(TAG.width, longs([width])).set(TAG.samples, shorts(channels));
  page.directory.set(TAG.bits, forEachChannel(32)).set(TAG.sampleFormat, forEachChannel(FLOAT));
  page.directory.set(TAG.photometric, shorts(channels === 1 ? BLACK_IS_ZERO : RGB));
  if (channels === 4) page.directory.set(TAG.extraSamples, shorts(STRAIGHT_ALPHA));
  return writeTiff([page], page.isLittleEndian);
}
