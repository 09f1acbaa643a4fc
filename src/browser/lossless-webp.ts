// A plain writer of lossless WebP (RFC 9649), for a browser whose canvas would change the pixels. It subtracts green,
// predicts each pixel from two neighbours, and codes what is left with runs and one set of prefix codes.
import type { Size } from '../core/region.js';
import { codeLengths } from '../formats/code-lengths.js';
import { dataViewOf } from '../formats/signatures.js';

const HEADER_BYTES = 20;
const SIGNATURE = 0x2f;
const [PREDICTOR, SUBTRACT_GREEN] = [0, 2];
const MEAN_OF_LEFT_AND_ABOVE = 7;
const LARGEST_BLOCKS = 7;
/** The prefix of the distance that means the pixel to the left. */
const LEFT_PIXEL = 1;
const [SHORTEST_RUN, LONGEST_RUN] = [3, 4096];
/** Green's code has the prefixes of runs' lengths too. */
const ALPHABETS = [256 + 24, 256, 256, 256];
/** Where each code's channel lies in a pixel. */
const CHANNELS = [1, 0, 2, 3];
const LONGEST_CODE = 15;
const LENGTH_CODE_ORDER = [17, 18, 0, 1, 2, 3, 4, 5, 16, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/** Takes a symbol of one of the four codes, and any plain bits that follow it. */
type SymbolSink = (code: number, symbol: number, extra?: number, extraBits?: number) => void;

class BitWriter {
  readonly bytes: Uint8Array<ArrayBuffer>;
  bitCount = 8 * HEADER_BYTES;

  constructor(mostBytes: number) {
    this.bytes = new Uint8Array(HEADER_BYTES + mostBytes);
  }

  /** Up to 16 bits, the lowest first. */
  write(value: number, bits: number): void {
    const at = Math.floor(this.bitCount / 8);
    for (let rest = value << (this.bitCount % 8), i = at; rest > 0; rest >>= 8) this.bytes[i++] |= rest;
    this.bitCount += bits;
  }
}

export function writeLosslessWebp(size: Size, rgba: Uint8ClampedArray): Uint8Array<ArrayBuffer> {
  // No best code spends more than 9 bits a symbol, and the codes themselves take half a kilobyte.
  const out = new BitWriter(Math.ceil((9 * rgba.length) / 8) + 1024);
  writeOpening(out, size);
  const residuals = residualsOf(size, rgba);
  const counts = ALPHABETS.map((length) => new Float64Array(length));
  forEachSymbol(residuals, (code, symbol) => counts[code][symbol]++);
  const codes = counts.map((it) => writeCode(out, it));
  writeCodeOfOne(out, LEFT_PIXEL);
  forEachSymbol(residuals, (code, symbol, extra = 0, extraBits = 0) => {
    out.write(codes[code].words[symbol], codes[code].lengths[symbol]);
    out.write(extra, extraBits);
  });

  const streamBytes = Math.ceil(out.bitCount / 8) - HEADER_BYTES;
  const file = out.bytes.slice(0, HEADER_BYTES + streamBytes + (streamBytes % 2));
  file.set(new TextEncoder().encode('RIFFsizeWEBPVP8L'));
  dataViewOf(file).setUint32(4, file.length - 8, true);
  dataViewOf(file).setUint32(16, streamBytes, true);
  return file;
}

function writeOpening(out: BitWriter, { width, height }: Size): void {
  out.write(SIGNATURE, 8);
  out.write(width - 1, 14);
  out.write(height - 1, 14);
  // It has alpha, and is of version 0.
  out.write(1, 4);
  for (const transform of [SUBTRACT_GREEN, PREDICTOR]) out.write(1 | (transform << 1), 3);
  out.write(LARGEST_BLOCKS, 3);
  // The picture of the blocks' predictors has no colour cache, and one value, so its pixels take no bits.
  out.write(0, 1);
  for (const symbol of [MEAN_OF_LEFT_AND_ABOVE, 0, 0, 0, 0]) writeCodeOfOne(out, symbol);
  // No more transforms, no colour cache, and one set of codes.
  out.write(0, 3);
}

function residualsOf({ width }: Size, rgba: Uint8ClampedArray): Uint8Array {
  const pitch = 4 * width;
  const values = new Uint8Array(rgba);
  for (let at = 0; at < values.length; at += 4) {
    values[at] -= values[at + 1];
    values[at + 2] -= values[at + 1];
  }
  // From the end, so that each pixel's neighbours are still as they were. The first is predicted as opaque black.
  for (let at = values.length - 1; at >= 4; at--) {
    if (at < pitch) values[at] -= values[at - 4];
    else values[at] -= at % pitch < 4 ? values[at - pitch] : (values[at - 4] + values[at - pitch]) >> 1;
  }
  values[3] -= 255;
  return values;
}

function forEachSymbol(residuals: Uint8Array, sink: SymbolSink): void {
  const pixels = new Uint32Array(residuals.buffer);
  for (let i = 0; i < pixels.length; ) {
    let run = 0;
    while (i > 0 && run < LONGEST_RUN && pixels[i + run] === pixels[i - 1]) run++;
    if (run < SHORTEST_RUN) {
      for (let code = 0; code < 4; code++) sink(code, residuals[4 * i + CHANNELS[code]]);
      i++;
      continue;
    }
    // A length less one is its top two bits' prefix, and then its other bits.
    const extraBits = 30 - Math.clz32(run - 1);
    sink(0, 256 + 2 * extraBits + ((run - 1) >> extraBits), (run - 1) % 2 ** extraBits, extraBits);
    i += run;
  }
}

/** A code with one symbol spends no bits on it. */
function writeCodeOfOne(out: BitWriter, symbol: number): void {
  out.write(0b101 | (symbol << 3), 11);
}

function writeCode(out: BitWriter, counts: Float64Array): { words: Uint16Array; lengths: Uint8Array } {
  const [words, lengths] = [new Uint16Array(counts.length), new Uint8Array(counts.length)];
  const used = [...counts.keys()].filter((symbol) => counts[symbol] > 0).sort((a, b) => counts[a] - counts[b]);
  if (used.length === 1) {
    writeCodeOfOne(out, used[0]);
    return { words, lengths };
  }
  const weights = Float64Array.from(used, (symbol) => counts[symbol]);
  for (const [i, length] of codeLengths(weights, LONGEST_CODE).entries()) lengths[used[i]] = length;
  let first = 0;
  for (const symbol of used.sort((a, b) => lengths[a] - lengths[b] || a - b)) {
    words[symbol] = reversed(first, LONGEST_CODE);
    first += 2 ** (LONGEST_CODE - lengths[symbol]);
  }
  // The lengths are themselves coded, here each in four bits, and all are given.
  out.write((LENGTH_CODE_ORDER.length - 4) << 1, 5);
  for (const length of LENGTH_CODE_ORDER) out.write(length <= LONGEST_CODE ? 4 : 0, 3);
  out.write(0, 1);
  for (const length of lengths) out.write(reversed(length, 4), 4);
  return { words, lengths };
}

/** Codes are read from their highest bit, and the stream from its lowest. */
function reversed(word: number, bits: number): number {
  let result = 0;
  for (let bit = 0; bit < bits; bit++) result = (result << 1) | ((word >> bit) & 1);
  return result;
}
