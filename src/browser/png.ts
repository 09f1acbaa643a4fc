// A plain PNG writer, for a browser whose canvas would change the pixels. Node has a faster one.
import CRC32 from 'crc-32';
import type { Size } from '../core/region.js';
import { dataViewOf } from '../formats/signatures.js';

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
const RGBA = 6;
const PAETH = 4;

export async function writePng(size: Size, rgba: Uint8ClampedArray): Promise<Uint8Array<ArrayBuffer>> {
  const header = Uint8Array.of(...wordOf(size.width), ...wordOf(size.height), 8, RGBA, 0, 0, 0);
  const deflating = new Blob([filterRows(size, rgba)]).stream().pipeThrough(new CompressionStream('deflate'));
  const deflated = new Uint8Array(await new Response(deflating).arrayBuffer());
  const parts = [SIGNATURE, ...chunk('IHDR', header), ...chunk('IDAT', deflated), ...chunk('IEND', new Uint8Array())];
  return new Uint8Array(await new Blob(parts).arrayBuffer());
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

function chunk(type: string, content: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer>[] {
  const name = new TextEncoder().encode(type);
  return [wordOf(content.length), name, content, wordOf(CRC32.buf(content, CRC32.buf(name)))];
}

function wordOf(value: number): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(4);
  dataViewOf(bytes).setUint32(0, value);
  return bytes;
}
