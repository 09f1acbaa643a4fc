import { hasWideCanvases } from '../api/canvas/canvas.js';
import { asKilnError, KilnError } from '../core/errors.js';
import { checkPixelCount, isOpaque, type Picture } from '../core/pixels.js';
import { isCutOff } from '../formats/cut-off.js';
import { damagedFile } from '../formats/file-checks.js';
import type { DecoderSettings, LoadedFile } from '../runtime/codecs.js';
import { readBitmap } from './bitmaps.js';
import { requireReadableCanvas } from './canvas-privacy.js';

const VISUAL = /^\[object (Image(Bitmap|Data)|OffscreenCanvas|VideoFrame|HTML(Canvas|Image|Video)Element)]$/;

/** Every browser reads these, so a failure means damage. Any other format may be one that this browser lacks. */
const ALWAYS_READ = ['png', 'jpeg', 'gif', 'webp'];

/** The marks of AVIF, of colour tags in a PNG, and of more pictures than one. Tags come early in a file. */
export function needsHeader(bytes: Uint8Array): boolean {
  return /ftyp|cICP|acTL|ANIM|MPF\0/.test(new TextDecoder('latin1').decode(bytes.subarray(0, 2 ** 17)));
}

export async function decode(
  file: LoadedFile,
  format: string,
  { maxPixels, partial, colors }: DecoderSettings,
): Promise<Picture> {
  if (!partial && isCutOff(file.bytes, format)) throw damagedFile(file.name, 'it ends before its picture does');
  try {
    return await pictureOf(new Blob([file.bytes.slice()]), file.name, maxPixels, colors);
  } catch (error) {
    if (ALWAYS_READ.includes(format)) throw error;
    throw asKilnError(
      error,
      'unsupported-format',
      `${file.name} is ${format.toUpperCase()}, which this browser did not read`,
    );
  }
}

/** Takes what the source shows at the moment of the call: it may be drawn over, or closed, straight after. */
export function capture(source: unknown, maxPixels: number, colorSpace: string): Promise<Picture> | undefined {
  // By its tag, since it may come from another frame, and since a worker lacks most of these classes.
  const kind = VISUAL.exec(Object.prototype.toString.call(source))?.[1];
  if (!kind) return undefined;
  const name = `the ${kind}`;
  const picture = isPlainImageData(source)
    ? copyOf(source, maxPixels)
    : pictureOf(source as ImageBitmapSource, name, maxPixels, colorSpace === 'srgb' ? 'srgb' : 'display-p3');
  return picture.catch((error: unknown) => {
    const why =
      (error as Error).name === 'SecurityError' ? 'comes from another origin, without CORS' : 'has no picture';
    throw asKilnError(error, 'read-failed', `open: ${name} ${why}`);
  });
}

function isPlainImageData(source: unknown): source is ImageData {
  return (source as Partial<ImageData>).data?.BYTES_PER_ELEMENT === 1;
}

async function copyOf({ width, height, data, colorSpace }: ImageData, maxPixels: number): Promise<Picture> {
  checkPixelCount('the ImageData', width, height, maxPixels);
  if (data.length === 0)
    throw new KilnError('invalid-pixels', 'open: the memory of the ImageData has been transferred');
  return { width, height, channels: 4, data: data.slice(), opaque: isOpaque(data), gray: false, colorSpace };
}

export async function pictureOf(
  source: ImageBitmapSource,
  name: string,
  maxPixels: number,
  colors: DecoderSettings['colors'] = 'srgb',
): Promise<Picture> {
  const isStored = colors === 'stored';
  const bitmap = await createImageBitmap(source, {
    premultiplyAlpha: 'none',
    colorSpaceConversion: isStored ? 'none' : 'default',
  });
  try {
    checkPixelCount(name, bitmap.width, bitmap.height, maxPixels);
    requireReadableCanvas('read-failed', `read ${name}`);
    return await readBitmap(bitmap, isStored || !hasWideCanvases() ? 'srgb' : colors);
  } finally {
    bitmap.close();
  }
}
