import { generate, pixelAt, premultiplied, unpremultiplied } from '../image.js';

/** The sum of the pixels under `rows`, a kernel that is centred on each pixel in turn. */
export function correlate(image, rows, border) {
  const [across, down] = [rows[0].length >> 1, rows.length >> 1];
  const extent = { ...image, width: image.width + 2 * across, height: image.height + 2 * down };
  const { width, data } = generate(extent, (x, y) => pixelAt(image, x - across, y - down, border));
  return generate(image, (x, y) =>
    [0, 1, 2, 3].map((channel) => {
      let sum = 0;
      for (let j = 0; j < rows.length; j++) {
        for (let i = 0; i < rows[j].length; i++) sum += rows[j][i] * data[4 * ((y + j) * width + x + i) + channel];
      }
      return sum;
    }),
  );
}

function blur(image, weights, border) {
  const total = weights.reduce((sum, weight) => sum + weight);
  const row = weights.map((weight) => weight / total);
  const column = row.map((weight) => [weight]);
  return unpremultiplied(correlate(correlate(premultiplied(image), [row], border), column, border));
}

export const boxBlur = {
  cases: [
    { radius: 2 },
    { radius: 40, border: 'mirror' },
    { radius: 0 },
    { radius: 7, border: 'wrap' },
    { radius: 3, border: 'transparent' },
  ],
  compare: () => ({ weighted: true }),
  reference: (image, { radius, border }) => blur(image, new Array(2 * radius + 1).fill(1), border),
};

export const gaussianBlur = {
  cases: [
    { sigma: 3 },
    { sigma: 20, border: 'mirror' },
    { sigma: 0 },
    { radius: 1.5, border: 'mirror' },
    { sigma: 0.9, border: 'wrap' },
    { sigma: 1.7, border: 'transparent' },
    { sigma: 8 },
    { sigma: 8.1, border: 'wrap' },
    { sigma: 13, border: 'transparent' },
    { sigma: 70 },
  ],
  compare: ({ sigma }) => ({ weighted: true, tolerance: sigma > 8 ? 2 / 255 : undefined }),
  reference(image, { radius, sigma = radius / 2, border }) {
    const reach = Math.ceil(3 * sigma);
    const weightAt = (x) => (x === 0 ? 1 : Math.exp((-x * x) / (2 * sigma * sigma)));
    const weights = Array.from({ length: 2 * reach + 1 }, (_, i) => weightAt(i - reach));
    return blur(image, weights, border);
  },
};

const LOPSIDED = [
  [1, 2, 0],
  [0, 3, -1],
  [4, 0, 1],
];

export const convolve = {
  cases: [
    { kernel: LOPSIDED },
    { kernel: [[-1, 0, 0, 0, 1]], offset: 0.5, border: 'mirror' },
    { kernel: LOPSIDED, divisor: 4, border: 'wrap' },
    { kernel: [[1], [2], [5]], border: 'transparent' },
    { kernel: Array.from({ length: 7 }, (_, y) => Array.from({ length: 9 }, (_, x) => ((x * 7 + y * 3) % 5) - 1)) },
  ],
  reference(image, { kernel, divisor = kernel.flat().reduce((a, b) => a + b) || 1, offset = 0, border }) {
    const sums = correlate(image, kernel, border);
    return { ...image, data: sums.data.map((sum, i) => (i % 4 === 3 ? image.data[i] : sum / divisor + offset)) };
  },
};
