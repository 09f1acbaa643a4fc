import { generate, mapColors, pixelAt, stored } from '../image.js';
import { allPairsDistances, cannyEdges, floodFill, imageOf, maskOf } from '../masks.js';
import { dilate, erode } from './neighbourhoods.js';

const exact = () => ({ exact: true });

export const canny = {
  cases: [{ low: 0.8, high: 2.2 }, { low: 1.5, high: 0.5, norm: 'l2' }, {}, { low: 0, high: 0 }],
  compare: exact,
  reference(image, { low = 0.2, high = 0.6, norm }) {
    const { width, height, data } = stored({ ...image, format: 'u8' });
    const lumas = Uint8Array.from({ length: width * height }, (_, i) => {
      const [r, g, b] = data.subarray(4 * i, 4 * i + 3).map((it) => Math.round(255 * it));
      return Math.floor((299 * r + 587 * g + 114 * b + 500) / 1000);
    });
    const thresholds = [Math.min(low, high), Math.max(low, high)].map((it) => Math.round(255 * it));
    const { bits } = cannyEdges({ width, height, data: lumas }, thresholds, norm);
    return mapColors(image, (rgb, x, y) => rgb.fill(bits[y * width + x]));
  },
};

export const dropRegions = {
  cases: [{ minArea: 3 }, { minArea: 2, maxArea: 9, connectivity: 4 }, { maxArea: 1 }],
  compare: exact,
  reference(image, { minArea = 0, maxArea = Infinity, connectivity }) {
    const { labels, regions } = floodFill(maskOf(image), connectivity);
    const isKept = regions.map(({ area }) => area >= minArea && area <= maxArea);
    return imageOf(image, (i) => isKept[labels[i] - 1]);
  },
};

export const fillHoles = {
  cases: [{}, { maxArea: 2 }, { connectivity: 4 }],
  compare: exact,
  reference(image, { maxArea = Infinity, connectivity = 8 }) {
    const mask = maskOf(image);
    const { labels, regions } = floodFill({ ...mask, bits: mask.bits.map((bit) => 1 - bit) }, 12 - connectivity);
    const isFilled = regions.map(
      ({ area, x, y, width, height }) =>
        area <= maxArea && x > 0 && y > 0 && x + width < mask.width && y + height < mask.height,
    );
    return imageOf(image, (i) => mask.bits[i] || isFilled[labels[i] - 1]);
  },
};

export const distance = {
  cases: [{}],
  reference(image) {
    const distances = allPairsDistances(maskOf(image));
    return generate({ ...image, format: 'f32' }, (x, y) => [...Array(3).fill(distances[y * image.width + x]), 1]);
  },
};

export const morphology = {
  cases: [
    { kind: 'gradient', radius: 2, shape: 'disc' },
    { kind: 'open' },
    { kind: 'close', radius: 2, shape: 'cross' },
    { kind: 'top-hat', border: 'mirror' },
    { kind: 'black-hat', border: 'transparent' },
  ],
  compare: (_, format) => ({ exact: format !== 'f32' }),
  reference(image, { kind, radius = 1, ...rest }) {
    const [eroded, dilated] = [erode, dilate].map((spec) => (it) => spec.reference(it, { radius, ...rest }));
    if (kind === 'open') return dilated(eroded(image));
    if (kind === 'close') return eroded(dilated(image));
    const [a, b] = {
      gradient: () => [dilated(image), eroded(image)],
      'top-hat': () => [image, dilated(eroded(image))],
      'black-hat': () => [eroded(dilated(image)), image],
    }[kind]();
    return mapColors(image, (rgb, x, y) => rgb.map((_, i) => pixelAt(a, x, y)[i] - pixelAt(b, x, y)[i]));
  },
};
