import type { Metadata as Header, Raw, Sharp } from 'sharp';
import type { Pixels } from '../../core/pixels.js';
import { latin1 } from '../../formats/signatures.js';
import type { Metadata } from '../../runtime/platform.js';
import type { SharpFactory } from './load-sharp.js';
import { pngChunk } from './png.js';

interface RawImage {
  readonly data: Pixels['data'];
  readonly raw: Raw;
  /** Its colour space, as sharp names it. */
  readonly space: string;
}

const EXIF_PREFIX = 'Exif\0\0';
const EXIF_ENTRY_BYTES = 12;
/** EXIF's code for sRGB. */
const SRGB = '1';
/** The signature and the IHDR chunk. */
const PNG_HEADER_BYTES = 33;

export function metadataOf({ exif, xmp, density }: Header): Metadata {
  return { exif, xmp: xmp?.toString(), density };
}

/** The pixels, with metadata that is still true of them: they are upright and in sRGB. */
export async function withMetadata(sharp: SharpFactory, image: RawImage, metadata: Metadata): Promise<Sharp> {
  const { exif, xmp, density } = metadata;
  const result = exif
    ? await withExif(sharp, image, withoutThumbnail(exif))
    : sharp(image.data, { raw: image.raw, limitInputPixels: false });
  if (xmp) result.withXmp(xmp.replace(/(tiff:Orientation(?:\s*=\s*["']|>)\s*)\d/g, '$11'));
  return density ? result.withDensity(density) : result;
}

/**
 * sharp takes a block of EXIF only from the file that a pipeline starts with. So this starts with one zero pixel in a
 * PNG that has the block, grows it, and copies the picture in with a bitwise or. Turning the one pixel upright resets
 * the orientation.
 */
async function withExif(sharp: SharpFactory, { data, raw, space }: RawImage, exif: Uint8Array): Promise<Sharp> {
  const zero = sharp(data.slice(0, raw.channels).fill(0), { raw: { ...raw, width: 1, height: 1 } });
  const png = await zero.toColourspace(space).png().toBuffer();
  const parts = [png.subarray(0, PNG_HEADER_BYTES), ...pngChunk('eXIf', exif), png.subarray(PNG_HEADER_BYTES)];
  return sharp(Buffer.concat(parts), { autoOrient: true })
    .extend({ right: raw.width - 1, bottom: raw.height - 1, extendWith: 'copy' })
    .boolean(data as unknown as Buffer, 'or', { raw, limitInputPixels: false } as { raw: Raw })
    .withExifMerge({ IFD2: { ColorSpace: SRGB } });
}

/** The thumbnail would show what an edit removed. Once nothing points to it, the encoder leaves it out. */
function withoutThumbnail(block: Uint8Array): Uint8Array {
  const hasPrefix = latin1(block.subarray(0, EXIF_PREFIX.length)) === EXIF_PREFIX;
  const exif = Buffer.from(block.subarray(hasPrefix ? EXIF_PREFIX.length : 0));
  const isLittleEndian = latin1(exif.subarray(0, 2)) === 'II';
  const read = (at: number, length: number): number =>
    at + length > exif.length ? exif.length : exif[isLittleEndian ? 'readUIntLE' : 'readUIntBE'](at, length);
  const directory = read(4, 4);
  const linkToNext = directory + 2 + EXIF_ENTRY_BYTES * read(directory, 2);
  exif.subarray(linkToNext, linkToNext + 4).fill(0);
  return exif;
}
