import { asKilnError, KilnError } from '../../core/errors.js';
import { checkPixelCount, type Picture } from '../../core/pixels.js';
import type { Size } from '../../core/region.js';
import { checkFileSize, DEFAULT_MAX_FILE_BYTES } from '../../formats/file-checks.js';
import { readSvg } from '../../formats/svg.js';
import type { LoadedFile } from '../../runtime/codecs.js';
import type { Session } from '../../runtime/session.js';

/** What sharp can draw. */
const LONGEST_SIDE = 32_767;
/** A small gzipped file could otherwise fill the memory. */
const MOST_BYTES = 2 ** 26;

/** Draws a file at the size that is wanted, or with no side given, at its own. */
export async function drawSvg(
  { platform, settings }: Session,
  file: LoadedFile,
  wanted: Partial<Size>,
): Promise<Picture> {
  const { name } = file;
  const checkLength = (length: number): void => {
    checkFileSize(name, length, settings.maxFileBytes ?? DEFAULT_MAX_FILE_BYTES);
    if (length > MOST_BYTES) throw new KilnError('too-large', `${name} is over 64 MiB, the limit for an SVG`);
  };
  try {
    const bytes = file.bytes[0] === 0x1f && file.bytes[1] === 0x8b ? await gunzip(file.bytes, checkLength) : file.bytes;
    checkLength(bytes.length);
    const svg = readSvg(bytes, name);
    if (!svg) throw new KilnError('unsupported-format', `${name} is not an image, nor an SVG, which starts with <svg>`);
    const scale = wanted.width ? wanted.width / svg.width : (wanted.height ?? svg.height) / svg.height;
    const [width, height] = (['width', 'height'] as const).map(
      (side) => wanted[side] ?? Math.max(1, Math.round(scale * svg[side])),
    );
    checkPixelCount(name, width, height, settings.maxPixels);
    if (Math.max(width, height) > LONGEST_SIDE)
      throw new KilnError(
        'too-large',
        `${name}: an SVG's sides must be at most ${LONGEST_SIDE}, got ${width}×${height}`,
      );
    return await (await platform.loadSvgPainter())(svg, { width, height }, name);
  } catch (error) {
    throw asKilnError(error, 'damaged-file', `${name} is damaged or cut off`);
  }
}

async function gunzip(bytes: Uint8Array, checkLength: (length: number) => void): Promise<Uint8Array> {
  let length = 0;
  const counter = new TransformStream<Uint8Array>({
    transform(chunk, controller) {
      length += chunk.length;
      checkLength(length);
      controller.enqueue(chunk);
    },
  });
  const stream = new Blob([bytes.slice()]).stream().pipeThrough(new DecompressionStream('gzip')).pipeThrough(counter);
  try {
    return new Uint8Array(await new Response(stream).arrayBuffer());
  } finally {
    // A browser puts an error of its own in the place of the stream's.
    checkLength(length);
  }
}
