import { frameBytes, writeGif } from '../../test/support/gif.js';
import { makeFrame } from './frames.mjs';

/** Six levels of red and blue and seven of green, which leaves the last indices spare. */
const PALETTE = Array.from({ length: 256 }, (_, i) => [
  51 * (Math.floor(i / 42) % 6),
  42 * (Math.floor(i / 6) % 7),
  51 * (i % 6),
]);
const TRANSPARENT = 255;
/** So many frames are compressed, and the rest repeat them. */
const DISTINCT_FRAMES = 10;

/** A dithered photograph, as a function from a place to its index. */
function photograph(width, height) {
  const { data } = makeFrame('photo', width, height);
  const indices = Uint8Array.from({ length: width * height }, (_, i) => {
    const dither = (((i % width) * 5 + Math.floor(i / width) * 3) % 8) / 8;
    const level = (channel, top) => Math.floor((data[4 * i + channel] / 255) * top + dither);
    return 42 * level(0, 5) + 6 * level(1, 6) + level(2, 5);
  });
  return (x, y) => indices[y * width + (x % width)];
}

/** `frameAt(t)` describes a frame, with `indexAt(x, y)` in place of its indices. */
function raw(width, height, frameCount, frameAt) {
  const distinct = Array.from({ length: DISTINCT_FRAMES }, (_, t) => {
    const frame = { width, height, delayMs: 40, disposal: 1, ...frameAt(t) };
    const indices = Array.from({ length: frame.width * frame.height }, (_, i) =>
      frame.indexAt(i % frame.width, Math.floor(i / frame.width)),
    );
    return Uint8Array.from(frameBytes({ ...frame, indices }));
  });
  const frames = Array.from({ length: frameCount }, (_, t) => distinct[t % DISTINCT_FRAMES]);
  return writeGif({ width, height, palette: PALETTE, repeats: Number.POSITIVE_INFINITY, frames });
}

/** Raw footage: every frame is whole. */
export function footage(width, height, frameCount) {
  const photo = photograph(width, height);
  return raw(width, height, frameCount, (t) => ({ indexAt: (x, y) => photo(x + 3 * t, y) }));
}

/** Footage that an optimiser has been over: what did not change is transparent. */
export function differences(width, height, frameCount) {
  const photo = photograph(width, height);
  const changed = (x, y, t) => t === 0 || photo(x + 8 * t, y) !== photo(x + 8 * t - 8, y);
  return raw(width, height, frameCount, (t) => ({
    transparent: TRANSPARENT,
    indexAt: (x, y) => (changed(x, y, t) ? photo(x + 8 * t, y) : TRANSPARENT),
  }));
}

/** A recording of a screen: flat colours, and a small patch in each frame but the first of a round. */
export function screencast(width, height, frameCount) {
  const glyphs = (x, y) => (y % 16 < 10 && (x * 7 + y * 3 + (x >> 3)) % 11 < 3 ? 0 : 251);
  return raw(width, height, frameCount, (t) => ({
    ...(t > 0 && { x: 40 * t, y: 24 * t, width: 160, height: 48 }),
    indexAt: (x, y) => glyphs(x + t, y),
  }));
}

/** A shape that moves on a transparent canvas, and is cleared after each frame. */
export function sticker(side, frameCount) {
  const photo = photograph(side, side);
  const radius = Math.floor(side / 3);
  return raw(side, side, frameCount, (t) => ({
    ...{ x: 3 * t, y: 2 * t, width: 2 * radius, height: 2 * radius, disposal: 2, transparent: TRANSPARENT },
    indexAt: (x, y) => (Math.hypot(x - radius, y - radius) < radius ? photo(x, y) : TRANSPARENT),
  }));
}

export function sampleGifs() {
  return [
    ['footage, 100 frames of 480×270', footage(480, 270, 100)],
    ['differences, 100 frames of 498×280', differences(498, 280, 100)],
    ['screencast, 100 frames of 1280×720', screencast(1280, 720, 100)],
    ['sticker, 100 frames of 128×128', sticker(128, 100)],
  ];
}
