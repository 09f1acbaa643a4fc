import { generate, luma, mapColors, mapPixels, pixelAt } from '../image.js';
import { correlate, gaussianBlur } from './blur.js';

const SHAPES = {
  square: () => true,
  cross: (x, y) => x === 0 || y === 0,
  disc: (x, y, radius) => x * x + y * y <= radius * radius,
};

/** `pick` takes one channel's window, in no order. */
function ranked(pick) {
  return (image, { radius, border, shape = 'square' }) => {
    const side = 2 * radius + 1;
    const extent = { ...image, width: image.width + 2 * radius, height: image.height + 2 * radius };
    const { width, data } = generate(extent, (x, y) => pixelAt(image, x - radius, y - radius, border));
    const offsets = Array.from({ length: side * side }, (_, i) => [i % side, Math.floor(i / side)])
      .filter(([i, j]) => SHAPES[shape](i - radius, j - radius, radius))
      .map(([i, j]) => 4 * (j * width + i));
    const window = new Float64Array(offsets.length);
    return generate(image, (x, y) =>
      [0, 1, 2, 3].map((channel) => {
        for (let i = 0; i < offsets.length; i++) window[i] = data[4 * (y * width + x) + offsets[i] + channel];
        return pick(window);
      }),
    );
  };
}

const exact = () => ({ exact: true });

export const median = {
  cases: [
    { radius: 1 },
    { radius: 5, border: 'mirror' },
    { radius: 2, border: 'transparent' },
    { radius: 7, border: 'wrap' },
    { radius: 0 },
  ],
  compare: exact,
  reference: ranked((window) => window.sort()[window.length >> 1]),
};

export const erode = {
  cases: [
    { radius: 1, border: 'transparent' },
    { radius: 2, border: 'wrap' },
    { radius: 9 },
    { radius: 0 },
    { radius: 6, shape: 'disc' },
  ],
  compare: exact,
  reference: ranked((window) => window.reduce((a, b) => Math.min(a, b))),
};

export const dilate = {
  cases: [
    { radius: 1 },
    { radius: 5, border: 'transparent' },
    { radius: 3, border: 'mirror' },
    { radius: 3, shape: 'cross' },
  ],
  compare: exact,
  reference: ranked((window) => window.reduce((a, b) => Math.max(a, b))),
};

export const sharpen = {
  cases: [{}, { sigma: 0.8, amount: 6 }, { sigma: 2, amount: 0.5, border: 'transparent' }],
  reference(image, { sigma = 1, amount = 1, border }) {
    const blurred = gaussianBlur.reference(image, { sigma, border });
    return mapColors(image, (rgb, x, y) => rgb.map((c, i) => c + amount * (c - pixelAt(blurred, x, y)[i])));
  },
};

export const sobel = {
  cases: [{}, { border: 'transparent' }],
  reference(image, { border }) {
    const across = correlate(
      image,
      [1, 2, 1].map((weight) => [-weight, 0, weight]),
      border,
    );
    const down = correlate(
      image,
      [-1, 0, 1].map((weight) => [weight, 2 * weight, weight]),
      border,
    );
    return mapColors(image, (rgb, x, y) =>
      rgb.map((_, i) => Math.hypot(pixelAt(across, x, y)[i], pixelAt(down, x, y)[i])),
    );
  },
};

export const bilateral = {
  cases: [
    { radius: 3, sigmaColor: 0.5, sigmaSpace: 2 },
    { radius: 1 },
    { radius: 5, sigmaColor: 1, sigmaSpace: 10, border: 'mirror' },
    { radius: 0 },
  ],
  reference: (image, { radius, sigmaColor = 0.1, sigmaSpace = radius / 2 || 1, border }) =>
    mapColors(image, (centre, x, y) => {
      const sums = [0, 0, 0];
      let total = 0;
      for (let j = -radius; j <= radius; j++) {
        for (let i = -radius; i <= radius; i++) {
          if (i * i + j * j > radius * radius) continue;
          const color = pixelAt(image, x + i, y + j, border);
          const unlikeness = centre.reduce((sum, c, channel) => sum + Math.abs(color[channel] - c), 0);
          const weight = Math.exp(-(i * i + j * j) / (2 * sigmaSpace ** 2) - unlikeness ** 2 / (2 * sigmaColor ** 2));
          for (let channel = 0; channel < 3; channel++) sums[channel] += weight * color[channel];
          total += weight;
        }
      }
      return sums.map((sum) => sum / total);
    }),
};

/** Nearer to its threshold than this, a pixel may go either way. */
const TIE = 5e-6;

export const adaptiveThreshold = {
  cases: [{ radius: 3, offset: 0.02 }, { radius: 12 }, { radius: 1, offset: -0.1, border: 'transparent' }],
  compare: exact,
  reference(image, { radius, offset = 0, border }) {
    const shares = new Array(2 * radius + 1).fill(1 / (2 * radius + 1));
    const means = correlate(
      correlate(image, [shares], border),
      shares.map((share) => [share]),
      border,
    );
    return mapPixels(image, (color, x, y) => {
      const margin = luma(color) - (luma(pixelAt(means, x, y)) - offset);
      const level = Math.abs(margin) < TIE ? Number.NaN : Number(margin > 0);
      return [level, level, level, color[3]];
    });
  },
};
