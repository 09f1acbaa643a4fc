import { asKilnError, KilnError } from '../core/errors.js';
import { FULL_SCALE } from '../core/layout.js';
import { formatOf, type Picture } from '../core/pixels.js';
import { chunksOf } from '../formats/webp/header.js';
import type { EncoderSettings, Encoders, FileBytes, PngSettings } from '../runtime/codecs.js';
import { canvasNoise, requireReadableCanvas } from './canvas-privacy.js';
import { pictureOf } from './decoding.js';
import { writePackedPng, writePng } from './png.js';

/** As in Node. Browsers' own defaults differ. */
const DEFAULT_QUALITY = 80;
/** A quality of 1 asks for a lossless WebP. */
const BEST_LOSSY = 0.999;

export const encoders: Encoders = {
  lacks: ['effort', 'chromaSubsampling'],
  png: encodePng,
  other: encodeOther,
  animatedWebp: () =>
    Promise.reject(new KilnError('unsupported-format', 'a browser cannot write an animated webp: use gif')),
  wrap: (bytes) => bytes,
};

async function isCanvasExact({ opaque }: Picture): Promise<boolean> {
  return (opaque || (await keepsStraightAlpha())) && canvasNoise() === 0;
}

async function encodePng(picture: Picture, { progressive, tags, indexed, isExact }: PngSettings): Promise<FileBytes> {
  if (progressive) throw cannotWrite('a progressive png');
  const packed = indexed && (await writePackedPng(indexed, tags));
  if (packed && !isExact) return packed;
  const suitsCanvas = !Object.values(tags).some(Boolean) && (await isCanvasExact(picture));
  const plain = await (suitsCanvas
    ? throughCanvas(picture, 'png', {})
    : writePng(picture, levelsOf(picture).data, tags));
  return packed && packed.length < plain.length ? packed : plain;
}

async function encodeOther(picture: Picture, format: string, settings: EncoderSettings): Promise<FileBytes> {
  if (settings.progressive && format === 'jpeg') throw cannotWrite('a progressive jpeg');
  if (format !== 'webp' || !settings.lossless || (await isCanvasExact(picture)))
    return throughCanvas(picture, format, settings);
  return (await import('./lossless-webp.js')).writeLosslessWebp(picture, levelsOf(picture).data);
}

async function throughCanvas(
  picture: Picture,
  format: string,
  { quality = DEFAULT_QUALITY, lossless }: EncoderSettings,
): Promise<FileBytes> {
  const levels = levelsOf(picture);
  const isStraight = picture.opaque || (await keepsStraightAlpha());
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
  if (lossless && !chunksOf(bytes).some(([name]) => name === 'VP8L')) throw cannotWrite(`a lossless ${format}`);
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

function cannotWrite(what: string): KilnError {
  return new KilnError('unsupported-format', `this browser cannot write ${what}; every browser writes png and jpeg`);
}
