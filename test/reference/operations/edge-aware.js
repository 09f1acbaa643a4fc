import { generate, luma, mapColors, mapPixels, pixelAt } from '../image.js';
import { withImages } from '../with-images.js';
import { boxBlur } from './blur.js';

export const guidedFilter = {
  cases: [
    { radius: 2, epsilon: 0.05 },
    withImages({ guide: {} }, { radius: 3, epsilon: 0.001, border: 'mirror' }),
    withImages({ guide: { channels: 1, format: 'u16' } }, { radius: 20, border: 'transparent' }),
    { radius: 0, epsilon: 1e-6 },
  ],
  reference(image, { radius, epsilon = 0.01, guide, border }) {
    const of = (formula, ...images) =>
      generate(image, (x, y) => [...[0, 1, 2].map((c) => formula(...images.map((it) => pixelAt(it, x, y)[c]))), 1]);
    const mean = (...args) => boxBlur.reference(of(...args), { radius, border });
    const guides = guide ? mapPixels(guide, (color) => Array(4).fill(luma(color))) : image;
    const [meanI, meanP] = [guides, image].map((it) => mean((value) => value, it));
    const [meanII, meanIP] = [guides, image].map((it) => mean((i, value) => i * value, guides, it));
    const a = of((i, p, ii, ip) => (ip - i * p) / (ii - i * i + epsilon), meanI, meanP, meanII, meanIP);
    const [meanA, meanB] = [mean((slope) => slope, a), mean((slope, i, p) => p - slope * i, a, meanI, meanP)];
    const fitted = of((slope, i, b) => slope * i + b, meanA, guides, meanB);
    return mapColors(image, (_, x, y) => pixelAt(fitted, x, y).slice(0, 3));
  },
};

export const denoise = {
  cases: [
    { sigma: 0.25, radius: 1 },
    { sigma: 0.2, radius: 2, border: 'mirror' },
  ],
  reference(image, { sigma, radius, border }) {
    const h = Math.min(1.05 * sigma, Math.max(0.45 * sigma, 0.29 * sigma ** 0.65));
    const margin = radius + 2;
    const extent = { ...image, width: image.width + 2 * margin, height: image.height + 2 * margin };
    const { width, data } = generate(extent, (x, y) => pixelAt(image, x - margin, y - margin, border));
    const square = (reach) => {
      const steps = Array.from({ length: 2 * reach + 1 }, (_, i) => i - reach);
      return steps.flatMap((j) => steps.map((i) => 4 * (j * width + i)));
    };
    const [search, patch] = [square(radius), square(2).flatMap((at) => [at, at + 1, at + 2])];
    return mapColors(image, (_, x, y) => {
      const centre = 4 * ((y + margin) * width + x + margin);
      const weights = search.map((offset) => {
        const d = patch.reduce((sum, at) => sum + (data[centre + at] - data[centre + offset + at]) ** 2, 0) / 75;
        return Math.exp(-Math.max(d - 2 * sigma ** 2, 0) / h ** 2);
      });
      const total = weights.reduce((sum, weight) => sum + weight);
      return [0, 1, 2].map((c) => search.reduce((sum, at, i) => sum + weights[i] * data[centre + at + c], 0) / total);
    });
  },
};
