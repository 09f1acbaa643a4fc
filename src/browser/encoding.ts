import { asKilnError, KilnError } from '../core/errors.js';
import { FULL_SCALE } from '../core/layout.js';
import { formatOf, type Picture } from '../core/pixels.js';
import { dataViewOf, latin1 } from '../formats/signatures.js';
import type { CodecFormat, EncoderSettings } from '../runtime/platform.js';
import { canvasNoise, requireReadableCanvas } from './canvas-privacy.js';
import { pictureOf } from './decoding.js';

/** As in Node. Browsers' own defaults differ. */
const DEFAULT_QUALITY = 80;
/** A quality of 1 asks for a lossless WebP. */
const BEST_LOSSY = 0.999;

export async function encode(
  picture: Picture,
  format: CodecFormat,
  { quality = DEFAULT_QUALITY, lossless, progressive }: EncoderSettings,
): Promise<Uint8Array<ArrayBuffer>> {
  if (progressive) throw cannotWrite(`a progressive ${format}`);
  const levels = levelsOf(picture);
  const mustBeExact = format === 'png' || (format === 'webp' && lossless);
  const isStraight = picture.opaque || (await keepsStraightAlpha());
  if (mustBeExact && (!isStraight || canvasNoise() > 0)) {
    if (format === 'png') return (await import('./png.js')).writePng(levels, levels.data);
    return (await import('./lossless-webp.js')).writeLosslessWebp(levels, levels.data);
  }
  requireReadableCanvas('write-failed', `encode ${format}`);
  const type = `image/${format}`;
  let file: Blob;
  try {
    const canvas = isStraight ? await straightCanvasOf(levels) : premultipliedCanvasOf(levels);
    file = await canvas.convertToBlob({ type, quality: lossless ? 1 : Math.min(quality / 100, BEST_LOSSY) });
  } catch (error) {
    throw asKilnError(error, 'write-failed', `cannot encode ${picture.width}×${picture.height} pixels as ${format}`);
  }
  // Asked for a type that it lacks, a browser gives a PNG.
  if (file.type !== type) throw cannotWrite(format);
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (lossless && format !== 'png' && !isLosslessWebp(bytes)) throw cannotWrite(`a lossless ${format}`);
  return bytes;
}

function levelsOf({ width, height, data }: Picture): ImageData {
  const scale = 255 / FULL_SCALE[formatOf(data)];
  const levels = new Uint8ClampedArray(data.length);
  if (scale === 1) levels.set(data);
  else for (let i = 0; i < data.length; i++) levels[i] = data[i] * scale;
  return new ImageData(levels, width, height);
}

/** A bitmap renderer shows a bitmap as it is, where a 2D canvas would premultiply it. */
async function straightCanvasOf(levels: ImageData): Promise<OffscreenCanvas> {
  const bitmap = await createImageBitmap(levels, { premultiplyAlpha: 'none' });
  const canvas = new OffscreenCanvas(levels.width, levels.height);
  (canvas.getContext('bitmaprenderer') as ImageBitmapRenderingContext).transferFromImageBitmap(bitmap);
  return canvas;
}

function premultipliedCanvasOf(levels: ImageData): OffscreenCanvas {
  const canvas = new OffscreenCanvas(levels.width, levels.height);
  (canvas.getContext('2d') as OffscreenCanvasRenderingContext2D).putImageData(levels, 0, 0);
  return canvas;
}

let straightAlphaTrial: Promise<boolean> | undefined;

/** Firefox takes a bitmap renderer's pixels for premultiplied, and saves wrong colours. A file of two pixels shows it. */
function keepsStraightAlpha(): Promise<boolean> {
  const trial = async (): Promise<boolean> => {
    const known = Uint8ClampedArray.of(255, 0, 0, 200, 10, 200, 90, 3);
    const file = await (await straightCanvasOf(new ImageData(known, 2))).convertToBlob();
    const { data } = await pictureOf(file, 'a trial', 2);
    return known.every((level, i) => level === data[i]);
  };
  straightAlphaTrial ??= trial().catch(() => false);
  return straightAlphaTrial;
}

function isLosslessWebp(bytes: Uint8Array): boolean {
  const view = dataViewOf(bytes);
  for (let at = 12; at + 8 <= bytes.length; at += 8 + 2 * Math.ceil(view.getUint32(at + 4, true) / 2)) {
    if (latin1(bytes.subarray(at, at + 4)) === 'VP8L') return true;
  }
  return false;
}

function cannotWrite(what: string): KilnError {
  return new KilnError('unsupported-format', `this browser cannot write ${what}; every browser writes png and jpeg`);
}
