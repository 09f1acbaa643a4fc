import { readAvifHeader } from './avif/header.js';
import { readBmpTags } from './bmp/tags.js';
import { indexGif } from './gif/gif-index.js';
import type { FileHeader } from './header.js';
import { readJpegHeader } from './jpeg/header.js';
import { readExif } from './metadata/exif.js';
import { readPngHeader } from './png/header.js';
import { loadReader } from './readers.js';
import { densityIn, numberIn, TAG } from './tiff/directory.js';
import { readTiffHeader } from './tiff/header.js';
import { readWebpHeader } from './webp/header.js';

/** EXIF's orientations from this one on swap the sides. */
const FIRST_TURNED = 5;

/** With the size and the density of the upright picture, and with metadata in memory of its own. */
export async function readHeader(bytes: Uint8Array, format: string, name: string, page = 0): Promise<FileHeader> {
  const stored = await storedHeader(bytes, format, name, page);
  const { width, height, exif, iptc } = stored;
  const { directory } = readExif(exif);
  const density = densityIn(directory) ?? stored.density;
  const orientation = stored.orientation ?? numberIn(directory, TAG.orientation) ?? 1;
  const metadata = { exif: exif && new Uint8Array(exif), iptc: iptc && new Uint8Array(iptc), density };
  const header = { ...stored, ...metadata, orientation };
  if (orientation < FIRST_TURNED || orientation > 8) return header;
  return { ...header, width: height, height: width, density: density && { x: density.y, y: density.x } };
}

async function storedHeader(bytes: Uint8Array, format: string, name: string, page: number): Promise<FileHeader> {
  if (format === 'jpeg') return readJpegHeader(bytes);
  if (format === 'png') return readPngHeader(bytes);
  if (format === 'webp') return readWebpHeader(bytes);
  if (format === 'tiff') return readTiffHeader(bytes, page);
  if (format === 'avif' || format === 'heic') return readAvifHeader(bytes);
  if (!/^(gif|bmp|p[bgpa]m)$/.test(format)) return { width: 0, height: 0, model: 'rgb', bits: 8 };
  const { width, height } = (await loadReader(format)).outline(bytes, name);
  const tags =
    format === 'bmp' ? readBmpTags(bytes) : format === 'gif' ? { frameCount: indexGif(bytes).frames.length } : {};
  return { width, height, model: 'rgb', bits: 8, ...tags };
}
