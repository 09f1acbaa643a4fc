import { generate, pixelAt } from '../image.js';
import { BACKGROUNDS, framed } from './resize.js';

const exact = () => ({ exact: true });

export const crop = {
  cases: [
    ({ width, height }) => ({
      parameters: { x: width >> 2, y: height >> 1, width: Math.ceil(width / 2), height: Math.ceil(height / 3) },
    }),
    ({ width, height }) => ({ parameters: { width, height } }),
    ({ width, height }) => ({ parameters: { x: width - 1, y: height - 1, width: 1, height: 1 } }),
  ],
  compare: exact,
  reference: (image, { x: left = 0, y: top = 0, width, height }) =>
    generate({ ...image, width, height }, (x, y) => pixelAt(image, left + x, top + y)),
};

export const flip = {
  cases: [{ axis: 'horizontal' }, { axis: 'vertical' }],
  compare: exact,
  reference: (image, { axis }) =>
    generate(image, (x, y) =>
      axis === 'vertical' ? pixelAt(image, x, image.height - 1 - y) : pixelAt(image, image.width - 1 - x, y),
    ),
};

export const pad = {
  cases: [
    { all: 3, left: 1, background: '#ff336699' },
    { top: 40, right: 45, left: 2, border: 'mirror' },
    { all: 2 },
    { bottom: 5, left: 7, border: 'clamp' },
    { all: 41, top: 1, border: 'wrap' },
    { right: 1, background: 'black' },
  ],
  compare: exact,
  reference(image, { all = 0, top = all, right = all, bottom = all, left = all, background, border }) {
    const canvas = { ...image, width: left + image.width + right, height: top + image.height + bottom };
    if (border) return generate(canvas, (x, y) => pixelAt(image, x - left, y - top, border));
    return framed(image, canvas, left, top, BACKGROUNDS[background ?? 'transparent']);
  },
};
