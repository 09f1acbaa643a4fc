import { applyPalette, GIFEncoder, type Palette, quantize } from 'gifenc';
import { KilnError } from '../core/errors.js';
import { bytesOf } from '../core/memory.js';
import type { AnimationFormat, RawAnimation } from '../runtime/animation-codecs.js';
import { yieldToEventLoop } from './workers.js';

interface IndexedFrame {
  readonly palette: Palette;
  readonly indices: Uint8Array;
  /** -1 where every pixel is opaque. */
  readonly transparentIndex: number;
}

const MOST_COLORS = 256;
/** The quantiser's time grows with the square of the colours that it sees. */
const MOST_SAMPLES = 2 ** 14;
/** Every frame is whole, so each clears the way for the next. */
const CLEAR_AFTERWARDS = 2;
const TRANSPARENT = 0;

export async function encodeAnimation(
  animation: RawAnimation,
  format: AnimationFormat,
): Promise<Uint8Array<ArrayBuffer>> {
  if (format !== 'gif')
    throw new KilnError('unsupported-format', `a browser cannot write an animated ${format}: use gif`);
  const { width, height, data, delaysMs, repeats } = animation;
  const repeat = repeats === Number.POSITIVE_INFINITY ? 0 : repeats || -1;
  const frameBytes = 4 * width * height;
  const gif = GIFEncoder();
  for (const [i, delay] of delaysMs.entries()) {
    const pixels = new Uint32Array(data.slice(i * frameBytes, (i + 1) * frameBytes).buffer);
    const { indices, ...colors } = indexExactly(pixels) ?? indexByNearest(pixels);
    gif.writeFrame(indices, width, height, { ...colors, transparent: true, delay, repeat, dispose: CLEAR_AFTERWARDS });
    await yieldToEventLoop();
  }
  gif.finish();
  return gif.bytes();
}

/** For a frame whose colours fit a palette as they are. */
function indexExactly(pixels: Uint32Array): IndexedFrame | undefined {
  const indexOf = new Map<number, number>();
  const indices = new Uint8Array(pixels.length);
  for (let i = 0; i < pixels.length; i++) {
    const index = indexOf.get(pixels[i]) ?? indexOf.size;
    if (index === MOST_COLORS) return undefined;
    if (index === indexOf.size) indexOf.set(pixels[i], index);
    indices[i] = index;
  }
  const palette = Array.from(indexOf.keys(), (word) => [word & 255, (word >> 8) & 255, (word >> 16) & 255]);
  return { palette, indices, transparentIndex: indexOf.get(TRANSPARENT) ?? -1 };
}

function indexByNearest(pixels: Uint32Array): IndexedFrame {
  const opaque = pixels.filter((word) => word !== TRANSPARENT);
  const count = Math.min(opaque.length, MOST_SAMPLES);
  // Steps of the golden ratio fall evenly, and never line up with a pattern in the picture.
  const placeOf = (i: number): number =>
    count < MOST_SAMPLES ? i : Math.floor(((i * 0.618033988749895) % 1) * opaque.length);
  const samples = Uint32Array.from({ length: count }, (_, i) => opaque[placeOf(i)]);
  const hasHoles = opaque.length < pixels.length;
  const palette = quantize(bytesOf(samples), hasHoles ? MOST_COLORS - 1 : MOST_COLORS);
  const indices = applyPalette(bytesOf(pixels), palette);
  if (!hasHoles) return { palette, indices, transparentIndex: -1 };
  for (let i = 0; i < pixels.length; i++) if (pixels[i] === TRANSPARENT) indices[i] = palette.length;
  return { palette: [...palette, [0, 0, 0]], indices, transparentIndex: palette.length };
}
