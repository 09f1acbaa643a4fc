import { KilnError } from '../core/errors.js';
import { checkPixelCount, type Picture, type Pixels } from '../core/pixels.js';

const HEADER = /^P6\s+(\d+)\s+(\d+)\s+(\d+)\s/;

export function isPpm(bytes: Uint8Array): boolean {
  return /^P6[\s#]/.test(String.fromCharCode(...bytes.subarray(0, 3)));
}

/** Reads a binary PPM of 8 bits. */
export function decodePpm(bytes: Uint8Array, name: string, maxPixels: number): Picture {
  const header = HEADER.exec(
    String.fromCharCode(...bytes.subarray(0, 4096)).replace(/#.*/g, (it) => ' '.repeat(it.length)),
  );
  const [width, height, top] = header?.slice(1).map(Number) ?? [];
  if (!header || !width || !height || !top) throw new KilnError('damaged-file', `${name}: the PPM header is broken`);
  if (top > 255) throw new KilnError('unsupported-format', `${name}: expected a PPM of 8 bits, got one up to ${top}`);
  checkPixelCount(name, width, height, maxPixels);
  const samples = bytes.subarray(header[0].length);
  if (samples.length < 3 * width * height) {
    throw new KilnError(
      'damaged-file',
      `${name} is cut off: expected ${3 * width * height} bytes of pixels, got ${samples.length}`,
    );
  }
  const data = new Uint8ClampedArray(4 * width * height).fill(255);
  for (let from = 0, to = 0; to < data.length; from += 3, to += 4) {
    for (let channel = 0; channel < 3; channel++)
      data[to + channel] = Math.round((samples[from + channel] * 255) / top);
  }
  return { width, height, data, opaque: true, gray: false };
}

/** Writes a binary PPM. It has no alpha, so the picture is laid over white. */
export function encodePpm({ width, height, data }: Pixels<'u8'>): Uint8Array<ArrayBuffer> {
  const header = new TextEncoder().encode(`P6\n${width} ${height}\n255\n`);
  const bytes = new Uint8Array(header.length + 3 * width * height);
  bytes.set(header);
  for (let from = 0, to = header.length; from < data.length; from += 4, to += 3) {
    const alpha = data[from + 3] / 255;
    for (let channel = 0; channel < 3; channel++) bytes[to + channel] = 255.5 + (data[from + channel] - 255) * alpha;
  }
  return bytes;
}
