// A plain PNG writer, for what a canvas cannot write: tags, a palette, or pixels that it would change. Node has a faster one.
import CRC32 from 'crc-32';
import type { Size } from '../core/region.js';
import { bigEndian, type FilePart, joinParts } from '../formats/bytes.js';
import type { IndexedPicture } from '../formats/color-index.js';
import type { Tags } from '../formats/header.js';
import { COLOR_TYPE, headChunk, PNG_SIGNATURE, type PngChunk, tagChunks } from '../formats/png/header.js';
import { packedLayoutOf, packRows } from '../formats/png/packed.js';
import { deflate } from '../formats/png/zlib-streams.js';
import type { FileBytes } from '../runtime/codecs.js';

const PAETH = 4;

export async function writePng(size: Size, rgba: Uint8ClampedArray, tags: Tags = {}): Promise<FileBytes> {
  return fileOf(
    [headChunk(size.width, size.height, 8, COLOR_TYPE.rgba), ...(await tagChunks(tags))],
    filterRows(size, rgba),
  );
}

/** Its rows are not filtered, which seldom helps a palette. */
export async function writePackedPng(indexed: IndexedPicture, tags: Tags): Promise<FileBytes> {
  const { width, height, indices } = indexed;
  const layout = packedLayoutOf(indexed, !tags.profile);
  const packed = packRows(indices, indexed, layout);
  const rowBytes = packed.length / height;
  const rows = new Uint8Array(height * (1 + rowBytes));
  for (let y = 0; y < height; y++) rows.set(packed.subarray(y * rowBytes, (y + 1) * rowBytes), y * (1 + rowBytes) + 1);
  return fileOf(
    [headChunk(width, height, layout.bits, layout.colorType), ...(await tagChunks(tags)), ...layout.chunks],
    rows,
  );
}

async function fileOf(head: readonly PngChunk[], rows: Uint8Array): Promise<FileBytes> {
  const chunks: PngChunk[] = [...head, ['IDAT', await deflate(rows)], ['IEND', new Uint8Array()]];
  const partsOf = ([type, content]: PngChunk): FilePart[] => [
    bigEndian(content.length, 4),
    type,
    content,
    bigEndian(CRC32.buf(content, CRC32.bstr(type)), 4),
  ];
  return joinParts([PNG_SIGNATURE, ...chunks.flatMap(partsOf)]);
}

/** Each byte less that of its left, upper and upper-left neighbours which is nearest to their gradient. */
function filterRows({ width, height }: Size, rgba: Uint8ClampedArray): Uint8Array<ArrayBuffer> {
  const pitch = 4 * width;
  const filtered = new Uint8Array(height * (1 + pitch));
  for (let y = 0, from = 0, to = 0; y < height; y++) {
    filtered[to++] = PAETH;
    for (let x = 0; x < pitch; x++, from++) {
      const left = x < 4 ? 0 : rgba[from - 4];
      const above = y === 0 ? 0 : rgba[from - pitch];
      const corner = x < 4 || y === 0 ? 0 : rgba[from - pitch - 4];
      const toLeft = Math.abs(above - corner);
      const toAbove = Math.abs(left - corner);
      const toCorner = Math.abs(left + above - 2 * corner);
      filtered[to++] =
        rgba[from] - (toLeft <= toAbove && toLeft <= toCorner ? left : toAbove <= toCorner ? above : corner);
    }
  }
  return filtered;
}
