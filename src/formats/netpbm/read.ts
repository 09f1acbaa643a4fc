import { allocatePixels } from '../../core/channels.js';
import { KilnError, show } from '../../core/errors.js';
import type { Channels } from '../../core/layout.js';
import { FULL_SCALE } from '../../core/layout.js';
import { isOpaque, type Picture } from '../../core/pixels.js';
import { checkClaim, damagedFile } from '../file-checks.js';
import type { Outline } from '../readers.js';
import { Scanner } from './scanner.js';

interface Header {
  readonly width: number;
  readonly height: number;
  readonly channels: number;
  /** The value that stands for white. */
  readonly top: number;
}

/** The values of a file's pixels. */
interface Raster {
  readonly available: number;
  readonly leastBytes: number;
  next(): number;
}

/** By the digit after the P. */
const [TEXT_PBM, TEXT_PPM, BINARY_PBM, BINARY_PPM, PAM] = [1, 3, 4, 6, 7];

export function outline(bytes: Uint8Array, name: string): Outline {
  return outlineOf(readHeader(new Scanner(bytes, name), kindOf(bytes)));
}

/** Reads the first picture of a PBM, PGM, PPM or PAM file. One whose values pass 255 gives `u16`. */
export function read(bytes: Uint8Array, name: string, maxPixels: number, partial = false): Picture {
  const kind = kindOf(bytes);
  const text = new Scanner(bytes, name);
  const header = readHeader(text, kind);
  const { width, height, channels, top } = header;
  if (top < 1 || top > FULL_SCALE.u16) throw damagedFile(name, `expected a largest value of 1 to 65535, got ${top}`);
  const { available, leastBytes, next } = rasterOf(text, kind, header);
  checkClaim(name, { width, height, leastBytes }, partial ? leastBytes : available, maxPixels);

  const { format, channels: stored } = outlineOf(header);
  const full = FULL_SCALE[format];
  const levels = Uint16Array.from({ length: top + 1 }, (_, value) => Math.round((value * full) / top));
  function nextLevel(): number {
    const value = next();
    if (value > top) throw damagedFile(name, `expected values of up to ${top}, got ${value}`);
    return levels[value];
  }
  const gray = channels < 3;
  const data = allocatePixels(format, width * height, stored);
  try {
    if (channels !== 2) for (let i = 0; i < data.length; i++) data[i] = nextLevel();
    else {
      for (let to = 0; to < data.length; to += 4) {
        data[to] = data[to + 1] = data[to + 2] = nextLevel();
        data[to + 3] = nextLevel();
      }
    }
  } catch (error) {
    if (!partial) throw error;
  }
  return { width, height, channels: stored, data, opaque: stored < 4 || isOpaque(data), gray };
}

function kindOf(bytes: Uint8Array): number {
  return Number(String.fromCharCode(bytes[1]));
}

function outlineOf({ width, height, channels, top }: Header): Outline {
  return {
    width,
    height,
    format: top > FULL_SCALE.u8 ? 'u16' : 'u8',
    channels: channels === 2 ? 4 : (channels as Channels),
  };
}

function readHeader(text: Scanner, kind: number): Header {
  if (kind === PAM) return readPamHeader(text);
  return {
    width: text.number('the width'),
    height: text.number('the height'),
    channels: kind === TEXT_PPM || kind === BINARY_PPM ? 3 : 1,
    top: kind === TEXT_PBM || kind === BINARY_PBM ? 1 : text.number('the largest value'),
  };
}

function readPamHeader(text: Scanner): Header {
  const fields = { WIDTH: 0, HEIGHT: 0, DEPTH: 0, MAXVAL: 0 };
  for (let key = text.word(); key !== 'ENDHDR'; key = text.word()) {
    if (Object.hasOwn(fields, key)) fields[key as keyof typeof fields] = text.number(`a number after ${key}`);
    else if (key !== 'TUPLTYPE')
      throw damagedFile(text.name, `expected the header of a PAM file, got a line with ${show(key)}`);
    else if (text.word().startsWith('CMYK')) throw unsupported(text.name, 'CMYK');
    else text.skipToLineEnd();
  }
  const { WIDTH: width, HEIGHT: height, DEPTH: channels, MAXVAL: top } = fields;
  if (channels < 1) throw damagedFile(text.name, `expected 1 to 4 channels, got ${channels}`);
  if (channels > 4) throw unsupported(text.name, `${channels} channels`);
  return { width, height, channels, top };
}

function unsupported(name: string, got: string): KilnError {
  return new KilnError(
    'unsupported-format',
    `${name}: expected a PAM file of grey or RGB, in 1 to 4 channels, got ${got}`,
  );
}

// In PBM, and there alone, 1 is black.
function rasterOf(text: Scanner, kind: number, { width, height, channels, top }: Header): Raster {
  const count = width * height * channels;
  const available = text.remaining;
  if (kind === TEXT_PBM) return { available, leastBytes: count, next: () => 1 - text.bit() };
  if (kind <= TEXT_PPM) return { available, leastBytes: 2 * count, next: () => text.number("a pixel's value") };

  const isDeep = top > FULL_SCALE.u8;
  const rowBytes = kind === BINARY_PBM ? Math.ceil(width / 8) : width * channels * (isDeep ? 2 : 1);
  const bytes = text.binaryPart(rowBytes * height);
  const size = { available: bytes.length, leastBytes: rowBytes * height };
  let at = 0;
  if (isDeep) return { ...size, next: () => (bytes[at++] << 8) | bytes[at++] };
  if (kind !== BINARY_PBM) return { ...size, next: () => bytes[at++] };
  let x = 0;
  function nextBit(): number {
    const bit = (bytes[at + (x >> 3)] >> (7 - (x & 7))) & 1;
    if (++x === width) [x, at] = [0, at + rowBytes];
    return 1 - bit;
  }
  return { ...size, next: nextBit };
}
