import { luma, mapColors, mapPixels, pixelAt } from '../image.js';
import { withImages } from '../with-images.js';

const CHANNELS = ['red', 'green', 'blue', 'alpha'];

export const channel = {
  cases: ['green', 'alpha', 'red', 'blue'].map((name) => ({ name })),
  compare: () => ({ exact: true }),
  reference: (image, { name }) => mapPixels(image, (color) => [...Array(3).fill(color[CHANNELS.indexOf(name)]), 1]),
};

export const joinChannels = {
  cases: [
    withImages({ green: { channels: 1 }, blue: { channels: 3 } }),
    withImages({ alpha: {} }),
    withImages({ red: { channels: 1, format: 'f32' }, alpha: { channels: 1, format: 'u16' } }),
  ],
  reference: (image, grays) =>
    mapPixels(image, (color, x, y) =>
      CHANNELS.map((name, i) => (grays[name] ? luma(pixelAt(grays[name], x, y)) : color[i])),
    ),
};

export const FORMULAS = {
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  add: (a, b) => a + b,
  divide: (a, b) => (b === 0 ? 0 : a / b),
  difference: (a, b) => Math.abs(a - b),
  min: Math.min,
  max: Math.max,
};

export const combine = {
  cases: [
    ...Object.keys(FORMULAS).map((mode) => withImages({ image: {} }, { mode })),
    withImages({ image: { channels: 1 } }, { mode: 'add' }),
    withImages({ image: { channels: 3, format: 'u16' } }, { mode: 'difference' }),
  ],
  reference: (first, { image, mode }) =>
    mapColors(first, (rgb, x, y) => rgb.map((value, i) => FORMULAS[mode](value, pixelAt(image, x, y)[i]))),
};

export const mix = {
  cases: [
    withImages({ image: {}, mask: {} }, { amount: 0.8 }),
    withImages({ image: {} }, { amount: 0.3 }),
    withImages({ image: { channels: 1 }, mask: { channels: 1, format: 'f32' } }),
  ],
  compare: () => ({ weighted: true }),
  reference: (first, { image, amount = 1, mask }) =>
    mapPixels(first, (a, x, y) => {
      const [b, cover] = [pixelAt(image, x, y), mask ? pixelAt(mask, x, y) : [1, 1, 1, 1]];
      const between = (from, to) => from + amount * luma(cover) * cover[3] * (to - from);
      const alpha = between(a[3], b[3]);
      return [...[0, 1, 2].map((i) => (alpha === 0 ? 0 : between(a[i] * a[3], b[i] * b[3]) / alpha)), alpha];
    }),
};

function hsvOf([r, g, b]) {
  const value = Math.max(r, g, b);
  const chroma = value - Math.min(r, g, b);
  if (chroma === 0) return [0, 0, value];
  const sixths = value === r ? (g - b) / chroma : value === g ? 2 + (b - r) / chroma : 4 + (r - g) / chroma;
  return [(60 * sixths + 360) % 360, chroma / value, value];
}

/** More than float64's own rounding, so that a colour which equals an end on paper is inside. */
const ON_PAPER = 1e-11;

export const inRange = {
  cases: [
    { min: [300, 0.25, 0.2], max: [90, 0.9, 1], space: 'hsv' },
    { min: [0.2, 0, 0.4], max: [1, 0.8, 0.9] },
    { min: [0, 0, 0.4], max: [200, 0.5, 0.8], space: 'hsv' },
  ],
  compare: () => ({ exact: true }),
  reference: (image, { min, max, space = 'rgb' }) =>
    mapColors(image, (rgb) => {
      const isInside = (space === 'hsv' ? hsvOf(rgb) : rgb).every((value, i) => {
        const [above, below] = [value >= min[i] - ON_PAPER, value <= max[i] + ON_PAPER];
        return min[i] > max[i] ? above || below : above && below;
      });
      return Array(3).fill(Number(isInside));
    }),
};
