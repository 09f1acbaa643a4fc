import { asKilnError, KilnError } from '../core/errors.js';
import { FULL_SCALE } from '../core/layout.js';
import { formatOf, type Picture } from '../core/pixels.js';
import { dataViewOf, latin1 } from '../formats/signatures.js';
import type { CodecFormat, EncoderSettings } from '../runtime/platform.js';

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
  const type = `image/${format}`;
  let file: Blob;
  try {
    const canvas = await canvasOf(picture);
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

/** A bitmap renderer shows a bitmap as it is, where a 2D canvas would premultiply it. */
async function canvasOf({ width, height, data }: Picture): Promise<OffscreenCanvas> {
  const scale = 255 / FULL_SCALE[formatOf(data)];
  const levels = new Uint8ClampedArray(data.length);
  if (scale === 1) levels.set(data);
  else for (let i = 0; i < data.length; i++) levels[i] = data[i] * scale;
  const bitmap = await createImageBitmap(new ImageData(levels, width, height), { premultiplyAlpha: 'none' });
  const canvas = new OffscreenCanvas(width, height);
  (canvas.getContext('bitmaprenderer') as ImageBitmapRenderingContext).transferFromImageBitmap(bitmap);
  return canvas;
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
