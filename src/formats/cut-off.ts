// Whether a file ends before its picture does, by its structure alone. Some decoders show what there is, and say nothing.
import { dataViewOf } from './signatures.js';

const IEND = 0x49454e44;
const [START_OF_SCAN, END_OF_IMAGE] = [0xda, 0xd9];

export function isCutOff(bytes: Uint8Array, format: string): boolean {
  const file = dataViewOf(bytes);
  if (format === 'png') return !hasLastChunk(file);
  if (format === 'jpeg') return !hasEndOfImage(bytes, file);
  if (format === 'webp') return 8 + file.getUint32(4, true) > bytes.length + 1;
  return format === 'avif' && hasCutBox(file);
}

/** A length of 0 reaches to the file's end, and one of 1 stands for a length past 4 GiB. */
function hasCutBox(file: DataView): boolean {
  let at = 0;
  while (at + 8 <= file.byteLength && file.getUint32(at) >= 8) at += file.getUint32(at);
  return at > file.byteLength;
}

function hasLastChunk(file: DataView): boolean {
  for (let at = 8; at + 8 <= file.byteLength; at += 12 + file.getUint32(at)) {
    if (file.getUint32(at + 4) === IEND) return true;
  }
  return false;
}

/** The segments before the first scan are skipped, since a thumbnail in one has an end of its own. */
function hasEndOfImage(bytes: Uint8Array, file: DataView): boolean {
  let at = 2;
  while (at + 4 <= bytes.length && bytes[at] === 0xff && bytes[at + 1] !== START_OF_SCAN) {
    at += bytes[at + 1] === 0xff ? 1 : 2 + file.getUint16(at + 2);
  }
  return bytes.subarray(at).findLastIndex((byte, i, rest) => byte === END_OF_IMAGE && rest[i - 1] === 0xff) >= 0;
}
