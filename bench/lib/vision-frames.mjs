import { seededRandom } from '../../test/support/images.js';
import { pixelsOf, spiral } from '../../test/support/masks.js';
import { makeFrame } from './frames.mjs';

/** The landscape is smoother than a camera's picture. Noise of up to this many levels gives it many small regions. */
const GRAIN = 16;
const MASK_LEVEL = 110;
/** The deviation of the noisy frame's noise. */
export const NOISE_LEVELS = 10;

/** Each gives grey bytes, or RGB. */
const PAINTERS = {
  photo(width, height) {
    const [{ data }, random] = [makeFrame('photo', width, height), seededRandom(3)];
    const lumaAt = (i) => 0.299 * data[4 * i] + 0.587 * data[4 * i + 1] + 0.114 * data[4 * i + 2];
    return new Uint8ClampedArray(width * height).map((_, i) => lumaAt(i) + GRAIN * (random() - random()));
  },
  mask: (width, height) => visionFrame('photo', width, height).data.map((level) => (level > MASK_LEVEL ? 255 : 0)),
  noisy(width, height) {
    const [{ data }, random] = [makeFrame('photo', width, height), seededRandom(4)];
    const noise = () => Math.sqrt(6) * NOISE_LEVELS * (random() - random());
    return new Uint8ClampedArray(3 * width * height).map((_, i) => data[i + Math.floor(i / 3)] + noise());
  },
  spiral: (width, height) => pixelsOf(spiral(width, height)).data,
};

const frames = new Map();

/** As `fromPixels` takes it. Callers share it, and must not change it. */
export function visionFrame(kind, width, height) {
  const key = `${kind} ${width}×${height}`;
  if (!frames.has(key)) {
    const data = PAINTERS[kind](width, height);
    frames.set(key, { width, height, channels: data.length / (width * height), data });
  }
  return frames.get(key);
}
