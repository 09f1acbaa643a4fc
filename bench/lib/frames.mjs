import { landscape } from '../../dist/samples/landscape.js';
import { seededRandom } from '../../test/support/images.js';

export const SIZES = { 512: [512, 512], '1080p': [1920, 1080], '4k': [3840, 2160], '8k': [7680, 4320] };

const OPAQUE = 0xff000000;
/** A photo is this picture over and over, mirrored at each seam. */
export const [SCENE_WIDTH, SCENE_HEIGHT] = [1280, 720];
let scene;

export function mirrored(at, size) {
  return Math.min(at % (2 * size), 2 * size - 1 - (at % (2 * size)));
}

function photoWord(x, y) {
  scene ??= new Uint32Array(landscape(SCENE_WIDTH, SCENE_HEIGHT).data.buffer);
  return scene[mirrored(y, SCENE_HEIGHT) * SCENE_WIDTH + mirrored(x, SCENE_WIDTH)];
}

/** Each gives a function from x and y to a pixel as one word. */
const PAINTERS = {
  noise: (random) => () => OPAQUE | (random() * 2 ** 24),
  photo: () => photoWord,
  flat: () => () => OPAQUE | 0x5080c0,
  translucent: (random) => () => random() * 2 ** 32,
};

export const FRAME_KINDS = Object.keys(PAINTERS);

const frames = new Map();

/** Frames are slow to make, so callers share them, and must not change them. */
export function makeFrame(kind, width, height) {
  const key = `${kind} ${width}×${height}`;
  if (!frames.has(key)) frames.set(key, paint(kind, width, height));
  return frames.get(key);
}

function paint(kind, width, height) {
  const wordAt = PAINTERS[kind](seededRandom(7));
  const words = new Uint32Array(width * height);
  for (let y = 0, i = 0; y < height; y++) for (let x = 0; x < width; x++) words[i++] = wordAt(x, y);
  return { width, height, data: new Uint8ClampedArray(words.buffer), opaque: kind !== 'translucent' };
}

/** `size` is a name in SIZES, or WIDTHxHEIGHT. */
export function sidesOf(size) {
  return SIZES[size] ?? size.split('x').map(Number);
}

export function wordsOf({ data }) {
  return new Uint32Array(data.buffer, data.byteOffset, data.length / 4);
}

let spare = new Uint8ClampedArray(0);

/** An array for an image's pixels, good until the next call. A fresh one would cost more than most checks. */
export function spareFor({ width, height }) {
  if (spare.length < 4 * width * height) spare = new Uint8ClampedArray(4 * width * height);
  return spare.fill(0, 0, 4 * width * height).subarray(0, 4 * width * height);
}
