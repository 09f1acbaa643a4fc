import { allocateBytes, roundUp } from '../../core/memory.js';
import { areaOf, clip, type Region, type Size } from '../../core/region.js';
import type { GifFrame } from './gif-index.js';
import { decodeLzw, MOST_LITERALS } from './lzw.js';

/** A rectangle of indexed pixels, to lay over a canvas. */
export interface Patch {
  /** It lies within the canvas, and may be empty. */
  readonly region: Region;
  /** A byte for each pixel, with rows padded to whole vectors of 16. */
  readonly indices: Uint8Array;
  /** 256 RGBA words, each opaque or 0. */
  readonly palette: Uint32Array;
  /** No pixel is transparent. */
  readonly opaque: boolean;
}

export interface DecodedFrame {
  /** Nearly always one. */
  readonly patches: readonly Patch[];
  /** How many pixels the data leaves out. They are drawn as transparent. */
  readonly missing: number;
}

const OPAQUE_BLACK = 0xff000000;
const INTERLACED_PASSES = [
  [0, 8],
  [4, 8],
  [2, 4],
  [1, 2],
];
const ONE_PASS = [[0, 1]];

const SAME_INDEX = Uint8Array.from({ length: 256 }, (_, index) => index);
/** In a half of a split frame, the index of the pixels that are not its own. */
const NOT_IN_HALF = 255;

export function decodeFrame(file: Uint8Array, frame: GifFrame, canvas: Size): DecodedFrame {
  const { transparentIndex } = frame;
  const data = file.subarray(frame.dataStart, frame.dataEnd);
  const region = clip(frame.region, canvas);
  const colors = colorsOf(file, frame);
  const count = areaOf(region) > 0 ? areaOf(frame.region) : 0;
  const pixels = decodeLzw(data, count, SAME_INDEX);
  const missing = count - pixels.length;
  if (data[0] <= 8 && (missing === 0 || transparentIndex !== undefined)) {
    const indices = arrange(pixels, frame, region, transparentIndex);
    return { patches: [{ region, indices, palette: colors, opaque: transparentIndex === undefined }], missing };
  }

  // Missing pixels and indices past 255 each need a value of their own, and a byte may have none to spare. So such a
  // frame is drawn in two halves, each with 128 of the colours.
  const patches = [0, 128].map((first): Patch => {
    const literals = Uint8Array.from({ length: MOST_LITERALS }, (_, index) => {
      if (index > 255) return 128;
      return index >= first && index < first + 128 ? index - first : NOT_IN_HALF;
    });
    const palette = new Uint32Array(256);
    palette.set([...colors.subarray(first, first + 128), OPAQUE_BLACK]);
    const indices = arrange(decodeLzw(data, count, literals), frame, region, NOT_IN_HALF);
    return { region, indices, palette, opaque: false };
  });
  return { patches, missing };
}

function colorsOf(file: Uint8Array, { palette, transparentIndex }: GifFrame): Uint32Array {
  const colors = new Uint32Array(256).fill(OPAQUE_BLACK);
  for (let i = 0, at = palette.start; i < palette.colors; i++, at += 3) {
    colors[i] |= file[at] | (file[at + 1] << 8) | (file[at + 2] << 16);
  }
  if (transparentIndex !== undefined) colors[transparentIndex] = 0;
  return colors;
}

/** Puts the stored rows in order, and cuts them to `region`. `filler` stands in for pixels that are missing. */
function arrange(pixels: Uint8Array, frame: GifFrame, region: Region, filler = 0): Uint8Array {
  const { width, height } = frame.region;
  const pitch = roundUp(region.width, 16);
  const indices = allocateBytes(pitch * region.height);
  if (pixels.length < width * height) indices.fill(filler);
  if (pitch === width && !frame.interlaced) {
    indices.set(pixels.subarray(0, indices.length));
    return indices;
  }
  let from = 0;
  for (const [first, step] of frame.interlaced ? INTERLACED_PASSES : ONE_PASS) {
    for (let y = first; y < height && from < pixels.length; y += step, from += width) {
      if (y < region.height) indices.set(pixels.subarray(from, from + region.width), y * pitch);
    }
  }
  return indices;
}
