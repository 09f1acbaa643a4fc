import { writeGif } from './gif.js';
import { seededRandom } from './images.js';

/** A seeded source of whole numbers below a limit. */
export function seededIntegers(seed) {
  const random = seededRandom(seed);
  return (limit) => Math.floor(random() * limit);
}

/**
 * A description for `writeGif`, with all that a frame can have. An `odd` one also has frames whose data is too short or
 * too long, and indices past 255.
 */
export function randomGif(seed, { side = 24, frameCount, odd = false } = {}) {
  const below = seededIntegers(seed);
  const maybe = (oneIn, make) => (below(oneIn) === 0 ? make() : undefined);
  const palette = () => Array.from({ length: 2 << below(8) }, () => [below(256), below(256), below(256)]);
  const [width, height] = [1 + below(side), 1 + below(side)];
  const frame = () => {
    const region = maybe(6, () => ({ x: 0, y: 0, width, height })) ?? {
      ...{ x: below(width + 1), y: below(height + 1) },
      ...{ width: 1 + below(width), height: 1 + below(height) },
    };
    const minCodeSize = 2 + below(odd ? 10 : 7);
    const used = 1 + below(1 << minCodeSize);
    const count = (odd && maybe(4, () => 1 + below(2 * region.width * region.height))) || region.width * region.height;
    const runLength = 1 + below(20);
    const indices = [];
    while (indices.length < count) indices.push(...Array(1 + below(runLength)).fill(below(used)));
    return {
      ...region,
      indices: indices.slice(0, count),
      minCodeSize,
      palette: maybe(3, palette),
      transparent: maybe(2, () => indices[0] % 256),
      disposal: below(4) ? below(8) : undefined,
      delayMs: maybe(2, () => 10 * below(30)),
      interlaced: below(3) === 0,
      blockSize: 1 + below(255),
      lzw: { opensWithClear: below(4) > 0, ends: count < region.width * region.height || below(4) > 0 },
    };
  };
  const frames = Array.from({ length: frameCount ?? 1 + below(8) }, frame);
  return { width, height, palette: palette(), repeats: [0, 1, 7, Number.POSITIVE_INFINITY][below(4)], frames };
}

/** Each frame lights one more pixel of a row, so that every frame depends on all those before it. */
export function growingRow(frameCount, delayMs = 50) {
  const frames = Array.from({ length: frameCount }, (_, x) => ({
    x,
    width: 1,
    height: 1,
    indices: [x % 256],
    delayMs,
  }));
  return { width: frameCount, height: 1, palette: Array.from({ length: 256 }, (_, i) => [i, 255 - i, 7]), frames };
}

export function openGif(kiln, description, options) {
  return kiln.openAnimation(writeGif(description), options);
}

export async function framePixels(animation) {
  const frames = [];
  for await (const { image } of animation.frames()) frames.push((await image.pixels()).data);
  return frames;
}

/** The place of the first frame that differs, or -1. It is far quicker than a deep comparison. */
export function firstDifference(frames, expected) {
  const bytes = (frame = []) => Buffer.from(frame);
  const count = Math.max(frames.length, expected.length);
  return Array.from({ length: count }).findIndex((_, i) => !bytes(frames[i]).equals(bytes(expected[i])));
}
