// sharp on raw pixels, behind the same methods as a driver. It gets RGB, on which it is faster than on RGBA.

import { availableParallelism } from 'node:os';
import sharp from 'sharp';
import { wallTime } from '../lib/timing.mjs';

const LUMA = [0.299, 0.587, 0.114];
/** The Gaussian's height at 3σ, where Kiln cuts it too. */
const AT_THREE_SIGMA = 0.011;

const TASKS = {
  saturate: (image, amount) =>
    image.recomb(LUMA.map((_, row) => LUMA.map((share, i) => (1 - amount) * share + (i === row ? amount : 0)))),
  invert: (image) => image.negate(),
  grayscale: (image) => image.greyscale(),
  gamma: (image, gamma) => image.gamma(1, gamma),
  blur3x3: (image) => image.convolve({ width: 3, height: 3, kernel: [1, 2, 1, 2, 4, 2, 1, 2, 1] }),
  gaussianBlur: (image, sigma) => image.blur({ sigma, minAmplitude: AT_THREE_SIGMA }),
  sharpen: (image) => image.sharpen({ sigma: 1, m1: 1, m2: 1 }),
  median: (image, radius) => image.median(2 * radius + 1),
  shrink: (image, width, height) => image.resize(width, height, { fit: 'fill', kernel: 'lanczos3' }),
  enlarge: (image, width, height) => image.resize(width, height, { fit: 'fill', kernel: 'cubic' }),
  flip: (image) => image.flop(),
  rotate90: (image) => image.rotate(90),
};

const withoutAlpha = new WeakMap();

async function prepare({ width, height, inputs: [rgba], threads = availableParallelism() }, [name, ...parameters]) {
  // Otherwise libvips answers a repeated call from its cache, and on glibc uses one thread.
  sharp.cache(false);
  sharp.concurrency(threads);
  const open = (data, channels) => sharp(data, { raw: { width, height, channels } });
  if (!withoutAlpha.has(rgba)) withoutAlpha.set(rgba, await open(rgba, 4).removeAlpha().raw().toBuffer());
  let result;
  async function compute() {
    const image = TASKS[name](open(withoutAlpha.get(rgba), 3), ...parameters);
    result = await image.raw().toBuffer({ resolveWithObject: true });
  }
  function wordAt(pixel) {
    const { data, info } = result;
    const levels = [0, 1, 2].map((channel) => data[pixel * info.channels + (channel % info.channels)]);
    return Buffer.from([...levels, 255]).readUInt32LE();
  }
  return {
    time: () => wallTime(compute),
    sample: (count, step) => Uint32Array.from({ length: count }, (_, i) => wordAt(i * step)),
  };
}

export async function startSharp() {
  return { version: sharp.versions.sharp, prepare, close() {} };
}
