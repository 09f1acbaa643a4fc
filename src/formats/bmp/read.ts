import { allocatePixels } from '../../core/channels.js';
import { viewAs } from '../../core/memory.js';
import { isOpaque, type Picture } from '../../core/pixels.js';
import { checkClaim, damagedFile } from '../file-checks.js';
import type { Outline } from '../readers.js';
import { type Header, readHeader, rowBytesOf } from './header.js';

/** A run of two bytes covers up to 255 pixels. */
const MOST_PIXELS_PER_RUN_BYTE = 128;
/** Runs may skip any part of a picture, so only this limit tells a sparse one from a false header. */
const MOST_SKIPPED_PIXELS = 2 ** 24;
/** What a run of no pixels means. Any other value counts the indices that follow it. */
const [END_OF_ROW, END_OF_PICTURE, JUMP] = [0, 1, 2];

export function outline(bytes: Uint8Array, name: string): Outline {
  const { width, height } = readHeader(bytes, name);
  return { width, height, format: 'u8', channels: 4 };
}

export function read(bytes: Uint8Array, name: string, maxPixels: number, partial = false): Picture {
  const header = readHeader(bytes, name);
  const { width, height, bits, hasRuns, masks, palette, pixels } = header;
  const leastBytes = hasRuns
    ? (width * height - MOST_SKIPPED_PIXELS) / MOST_PIXELS_PER_RUN_BYTE
    : rowBytesOf(width, bits) * (height - 1) + Math.ceil((width * bits) / 8);
  checkClaim(name, { width, height, leastBytes }, partial ? leastBytes : pixels.length, maxPixels);

  const data = allocatePixels('u8', width * height);
  if (bits > 8) readColors(header, data);
  else if (hasRuns) readRuns(header, viewAs(Int32Array, data), name, partial);
  else readIndices(header, viewAs(Int32Array, data));
  const gray = bits <= 8 && palette.every((value, i) => i % 4 === 3 || value === palette[i - (i % 4)]);
  return { width, height, channels: 4, data, opaque: !masks[3] || isOpaque(data), gray };
}

/** The index in the picture of the first pixel of the file's row. */
function rowStart({ width, height, topDown }: Header, row: number): number {
  return width * (topDown ? row : height - 1 - row);
}

/** The `x`th of the indices that are packed from the byte at `start`, high bits first. */
function indexAt(bytes: Uint8Array, start: number, x: number, bits: number): number {
  const bit = x * bits;
  return (bytes[start + Math.floor(bit / 8)] >> (8 - bits - (bit % 8))) & ((1 << bits) - 1);
}

function readIndices(header: Header, picture: Int32Array): void {
  const { width, height, bits, pixels } = header;
  const colors = viewAs(Int32Array, header.palette);
  for (let row = 0; row < height; row++) {
    const [from, to] = [row * rowBytesOf(width, bits), rowStart(header, row)];
    for (let x = 0; x < width; x++) picture[to + x] = colors[indexAt(pixels, from, x, bits)];
  }
}

function readColors(header: Header, rgba: Uint8ClampedArray): void {
  const { width, height, bits, pixels } = header;
  const [red, green, blue, alpha = 0] = header.masks;
  const [redScale, greenScale, blueScale, alphaScale] = [red, green, blue, alpha].map((mask) => mask && 255 / mask);
  const pixelBytes = bits / 8;
  for (let row = 0; row < height; row++) {
    let from = row * rowBytesOf(width, bits);
    for (let to = 4 * rowStart(header, row), end = to + 4 * width; to < end; to += 4, from += pixelBytes) {
      let word = pixels[from] | (pixels[from + 1] << 8);
      if (bits > 16) word |= pixels[from + 2] << 16;
      if (bits > 24) word |= pixels[from + 3] << 24;
      rgba[to] = ((word & red) >>> 0) * redScale;
      rgba[to + 1] = ((word & green) >>> 0) * greenScale;
      rgba[to + 2] = ((word & blue) >>> 0) * blueScale;
      rgba[to + 3] = alpha ? ((word & alpha) >>> 0) * alphaScale : 255;
    }
  }
}

/** Pixels that the runs skip get the palette's first colour, and those past the end of a row are dropped. */
function readRuns(header: Header, picture: Int32Array, name: string, partial: boolean): void {
  const { width, height, bits, pixels } = header;
  const colors = viewAs(Int32Array, header.palette);
  picture.fill(colors[0]);
  let [at, x, row] = [0, 0, 0];
  function take(byteLength: number): number {
    at += byteLength;
    if (at > pixels.length && !partial) throw damagedFile(name, `expected runs for ${height} rows, got ${row}`);
    return at - byteLength;
  }
  /** Paints `count` pixels with the `period` indices at `start`, over and over. */
  function paint(count: number, start: number, period: number): void {
    const to = rowStart(header, row) + x;
    for (let i = 0; i < count && x + i < width; i++) picture[to + i] = colors[indexAt(pixels, start, i % period, bits)];
    x += count;
  }
  while (row < height - 1 || (row < height && x < width)) {
    const start = take(2);
    if (at > pixels.length) return;
    const [count, code] = [pixels[start], pixels[start + 1]];
    if (count > 0) paint(count, start + 1, 8 / bits);
    else if (code === END_OF_PICTURE) return;
    else if (code === END_OF_ROW) [x, row] = [0, row + 1];
    else if (code === JUMP) [x, row] = [x + pixels[take(1)], row + pixels[take(1)]];
    else paint(code, take(2 * Math.ceil((code * bits) / 16)), code);
  }
}
