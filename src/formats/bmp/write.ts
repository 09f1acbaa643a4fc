import { allocateBytes } from '../../core/memory.js';
import type { Picture } from '../../core/pixels.js';
import { dataViewOf } from '../signatures.js';
import { BGRA_MASKS, COMPRESSION, FIELD, FILE_HEADER_BYTES, INFO_BYTES, rowBytesOf } from './header.js';

/** The letters of "sRGB". */
const SRGB = 0x73524742;

/** Writes a `u8` picture: in 32 bits where it has transparency, in 8 where it is grey, and otherwise in 24. */
export function writeBmp(picture: Picture): Uint8Array<ArrayBuffer> {
  const { width, height, channels, data, opaque, gray } = picture;
  const pixelBytes = opaque ? (gray ? 1 : 3) : 4;
  const rowBytes = rowBytesOf(width, 8 * pixelBytes);
  const header = headerOf(picture, 8 * pixelBytes);
  const bytes = allocateBytes(header.length + rowBytes * height);
  bytes.set(header);
  for (let y = 0, from = 0; y < height; y++) {
    let to = header.length + (height - 1 - y) * rowBytes;
    for (const end = from + channels * width; from < end; from += channels, to += pixelBytes) {
      bytes[to] = data[pixelBytes === 1 ? from : from + 2];
      if (pixelBytes === 1) continue;
      bytes[to + 1] = data[from + 1];
      bytes[to + 2] = data[from];
      if (pixelBytes === 4) bytes[to + 3] = data[from + 3];
    }
  }
  return bytes as Uint8Array<ArrayBuffer>;
}

function headerOf({ width, height }: Picture, bits: number): Uint8Array {
  const infoBytes = bits === 32 ? INFO_BYTES.v4 : INFO_BYTES.v1;
  const colors = bits === 8 ? 256 : 0;
  const paletteAt = FILE_HEADER_BYTES + infoBytes;
  const pixelsAt = paletteAt + 4 * colors;
  const pixelBytes = rowBytesOf(width, bits) * height;
  const bytes = new Uint8Array(pixelsAt);
  const file = dataViewOf(bytes);
  const put = (at: number, value: number): void => file.setUint32(at, value, true);

  bytes.set(new TextEncoder().encode('BM'));
  const fields = { fileBytes: pixelsAt + pixelBytes, pixelsAt, infoBytes, width, height, pixelBytes, colors };
  for (const [name, value] of Object.entries(fields)) put(FIELD[name as keyof typeof fields], value);
  file.setUint16(FIELD.planes, 1, true);
  file.setUint16(FIELD.bits, bits, true);
  for (let level = 0; level < colors; level++) put(paletteAt + 4 * level, level * 0x010101);
  if (bits === 32) {
    put(FIELD.compression, COMPRESSION.masks);
    for (const [i, mask] of BGRA_MASKS.entries()) put(FIELD.masks + 4 * i, mask);
    put(FIELD.colorSpace, SRGB);
  }
  return bytes;
}
