import { FULL_SCALE } from '../../core/layout.js';
import { allocateBytes } from '../../core/memory.js';
import type { Picture } from '../../core/pixels.js';
import { formatOf } from '../../core/pixels.js';

/** Writes binary PPM, or the red channel as binary PGM, in 8 or 16 bits. Alpha is left out. */
export function writeNetpbm(picture: Picture, format: 'ppm' | 'pgm'): Uint8Array<ArrayBuffer> {
  const { width, height, data } = picture;
  const [pixelStep, channelStep] = [picture.channels, picture.channels === 1 ? 0 : 1];
  const [magic, channels] = format === 'ppm' ? ['P6', 3] : ['P5', 1];
  const header = new TextEncoder().encode(`${magic}\n${width} ${height}\n${FULL_SCALE[formatOf(data)]}\n`);
  const isDeep = data.BYTES_PER_ELEMENT === 2;
  const bytes = allocateBytes(header.length + channels * width * height * data.BYTES_PER_ELEMENT);
  bytes.set(header);
  for (let pixel = 0, to = header.length; pixel < data.length; pixel += pixelStep) {
    for (let i = 0, from = pixel; i < channels; i++, from += channelStep) {
      if (isDeep) bytes[to++] = data[from] >> 8;
      bytes[to++] = data[from];
    }
  }
  return bytes as Uint8Array<ArrayBuffer>;
}
