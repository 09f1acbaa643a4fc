import { generate, pixelAt, premultiplied, unpremultiplied } from '../image.js';
import { cubic, tent, weightedSum } from './resize.js';

/** `sourceOf` takes a pixel of the canvas to a position in the image. */
function sampled(image, canvas, sourceOf, { filter = 'bilinear', border = 'transparent' }) {
  if (filter === 'nearest')
    return generate(canvas, (x, y) => pixelAt(image, ...sourceOf(x, y).map(Math.round), border));
  const weighted = premultiplied(image);
  const curve = filter === 'bicubic' ? cubic : tent;
  const sharesAt = (at) => [-1, 0, 1, 2].map((i) => [Math.floor(at) + i, curve(Math.floor(at) + i - at)]);
  return unpremultiplied(
    generate(canvas, (x, y) => {
      const [columns, rows] = sourceOf(x, y).map(sharesAt);
      return weightedSum(rows, (row) => weightedSum(columns, (column) => pixelAt(weighted, column, row, border)));
    }),
  );
}

/** Solves for the point that the matrix takes to (x, y). */
export function preimage([[a, b, c], [d, e, f], [g, h, i] = [0, 0, 1]], x, y) {
  const [p, q, r] = [a - g * x, b - h * x, i * x - c];
  const [s, t, u] = [d - g * y, e - h * y, i * y - f];
  return [(r * t - q * u) / (p * t - q * s), (p * u - r * s) / (p * t - q * s)];
}

const compare = ({ filter, degrees }) =>
  filter === 'nearest' || degrees % 90 === 0 ? { exact: true } : { weighted: true };

export const warp = {
  cases: [
    {
      matrix: [
        [0.9, 0.3, -2],
        [-0.02, 1.1, 1.5],
      ],
    },
    {
      matrix: [
        [1.1, 0.1, 3],
        [0.05, 1.2, -6],
        [0.002, -0.011, 1],
      ],
      filter: 'bicubic',
      border: 'mirror',
    },
    {
      matrix: [
        [0.313, 0, 20.1],
        [0.011, -0.691, 3],
      ],
      width: 50,
      height: 9,
      filter: 'nearest',
      border: 'wrap',
    },
    {
      matrix: [
        [2, 0, 1],
        [0, 2, 1],
        [0.093, 0.011, 1],
      ],
      width: 45,
    },
    {
      matrix: [
        [3, 1, 9],
        [1, 2, 4],
      ],
      border: 'clamp',
    },
  ],
  compare,
  reference: (image, { matrix, width = image.width, height = image.height, ...sampling }) =>
    sampled(image, { ...image, width, height }, (x, y) => preimage(matrix, x, y), sampling),
};

function quarterTurn(image) {
  const canvas = { ...image, width: image.height, height: image.width };
  return generate(canvas, (x, y) => pixelAt(image, y, image.height - 1 - x));
}

export const rotate = {
  cases: [
    { degrees: 90 },
    { degrees: 7 },
    { degrees: 180 },
    { degrees: -90 },
    { degrees: 720 },
    { degrees: 270, crop: true },
    { degrees: -130, crop: true, border: 'clamp' },
  ],
  compare,
  reference(image, { degrees, crop, ...sampling }) {
    if (degrees % 90 === 0) {
      let turned = image;
      for (let i = 0; i < (((degrees / 90) % 4) + 4) % 4; i++) turned = quarterTurn(turned);
      const [left, top] = [turned.width - image.width, turned.height - image.height].map((it) => Math.ceil(it / 2));
      return crop
        ? generate(image, (x, y) => pixelAt(turned, left + x, top + y, sampling.border ?? 'transparent'))
        : turned;
    }
    const angle = (degrees * Math.PI) / 180;
    const turn = (x, y, by) => [Math.cos, Math.sin].map((part) => Math.hypot(x, y) * part(Math.atan2(y, x) + by));
    const corners = [1, -1].map((sign) => turn(image.width, sign * image.height, angle));
    const [width, height] = [0, 1].map((axis) => Math.ceil(Math.max(...corners.map((it) => Math.abs(it[axis])))));
    const canvas = crop ? image : { ...image, width, height };
    const sourceOf = (x, y) => {
      const [across, down] = turn(x - (canvas.width - 1) / 2, y - (canvas.height - 1) / 2, -angle);
      return [across + (image.width - 1) / 2, down + (image.height - 1) / 2];
    };
    return sampled(image, canvas, sourceOf, sampling);
  },
};

/** Corners at these shares of the image's sides, each a pixel further out, so that an image of one pixel has some. */
function cornersAt(shares, others) {
  return ({ width, height }) => {
    const place = (share, side) => share * side + Math.sign(share - 0.5);
    return { parameters: { corners: shares.map(([u, v]) => [place(u, width), place(v, height)]), ...others } };
  };
}

// biome-ignore format: a line for each shape
const [TILTED, MIRRORED] = [
  [[0.11, 0.07], [0.83, 0.21], [1.04, 0.93], [0.02, 0.77]],
  [[0.9, 0.1], [0.2, 0], [0.1, 0.8], [1, 0.9]],
];

export const rectify = {
  cases: [
    cornersAt(TILTED),
    cornersAt(MIRRORED, { width: 19, height: 8, filter: 'bicubic', border: 'transparent' }),
    cornersAt(TILTED, { width: 1 }),
  ],
  compare,
  reference(image, { corners: [a, b, c, d], border = 'clamp', filter, ...size }) {
    const length = (p, q) => Math.hypot(p[0] - q[0], p[1] - q[1]);
    const { width = Math.round(Math.max(length(a, b), length(d, c))) + 1 } = size;
    const { height = Math.round(Math.max(length(a, d), length(b, c))) + 1 } = size;
    // Seen in perspective, each corner's weight is in proportion to the triangle of the other three.
    const area = (p, q, r) => Math.abs((q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]));
    const depths = [area(b, c, d), area(a, c, d), area(a, b, d), area(a, b, c)];
    const sourceOf = (x, y) => {
      const [u, v] = [x / (width - 1 || 1), y / (height - 1 || 1)];
      const weights = [(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v].map((it, i) => it * depths[i]);
      const total = weights.reduce((sum, weight) => sum + weight);
      return [0, 1].map((axis) => [a, b, c, d].reduce((sum, corner, i) => sum + corner[axis] * weights[i], 0) / total);
    };
    return sampled(image, { ...image, width, height }, sourceOf, { filter, border });
  },
};
