import { generate, mapColors, pixelAt, premultiplied, unpremultiplied } from '../image.js';

const sinc = (x) => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));

/** Keys's cubic, with a = −½. */
export function cubic(x) {
  const [a, t] = [-0.5, Math.abs(x)];
  if (t < 1) return (a + 2) * t ** 3 - (a + 3) * t ** 2 + 1;
  return t < 2 ? a * t ** 3 - 5 * a * t ** 2 + 8 * a * t - 4 * a : 0;
}

export const tent = (x) => Math.max(0, 1 - Math.abs(x));

const CURVES = { bilinear: tent, bicubic: cubic, lanczos3: (x) => (Math.abs(x) < 3 ? sinc(x) * sinc(x / 3) : 0) };

/** Each source pixel that output `i` mixes, with its share. */
export function sharesOf(filter, from, to, i, antialias = true) {
  const scale = from / to;
  const weightOf = (x) =>
    filter === 'area'
      ? Math.max(0, Math.min(x + 1, (i + 1) * scale) - Math.max(x, i * scale))
      : CURVES[filter]((x + 0.5 - (i + 0.5) * scale) / (antialias ? Math.max(1, scale) : 1));
  const weights = Array.from({ length: from }, (_, x) => [x, weightOf(x)]).filter(([, weight]) => weight !== 0);
  const total = weights.reduce((sum, [, weight]) => sum + weight, 0);
  return weights.map(([x, weight]) => [x, weight / total]);
}

export function weightedSum(shares, colorAt) {
  const sum = [0, 0, 0, 0];
  for (const [at, share] of shares) for (const [channel, value] of colorAt(at).entries()) sum[channel] += share * value;
  return sum;
}

const decode = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
const encode = (c) => (c <= 0.0031308 ? c * 12.92 : 1.055 * c ** (1 / 2.4) - 0.055);

function stretched(image, width, height, filter, { linear, antialias }) {
  if (filter === 'nearest') {
    const pick = (i, from, to) => Math.floor(((2 * i + 1) * from) / (2 * to));
    return generate({ ...image, width, height }, (x, y) =>
      pixelAt(image, pick(x, image.width, width), pick(y, image.height, height)),
    );
  }
  const through = (it, curve) => (linear ? mapColors(it, (rgb) => rgb.map(curve)) : it);
  const source = premultiplied(through(image, decode));
  const columns = Array.from({ length: width }, (_, x) => sharesOf(filter, image.width, width, x, antialias));
  const rows = Array.from({ length: height }, (_, y) => sharesOf(filter, image.height, height, y, antialias));
  const wide = generate({ ...image, width }, (x, y) => weightedSum(columns[x], (at) => pixelAt(source, at, y)));
  const whole = generate({ ...wide, height }, (x, y) => weightedSum(rows[y], (at) => pixelAt(wide, x, at)));
  return through(unpremultiplied(whole), encode);
}

function scaledSize(image, { width, height, fit = 'cover', enlarge = true }) {
  let scales = [(width ?? Number.NaN) / image.width, (height ?? Number.NaN) / image.height];
  if (width === undefined || height === undefined) scales.fill(scales[0] || scales[1]);
  else if (fit !== 'fill') scales.fill((fit === 'cover' || fit === 'outside' ? Math.max : Math.min)(...scales));
  if (!enlarge) scales = scales.map((scale) => Math.min(1, scale));
  return [image.width, image.height].map((size, i) => Math.max(1, Math.round(size * scales[i] + 1e-9)));
}

export const BACKGROUNDS = { black: [0, 0, 0, 1], transparent: [0, 0, 0, 0], '#ff336699': [1, 0.2, 0.4, 0.6] };

export const resize = {
  cases: [
    { width: 19, height: 29, fit: 'fill' },
    { width: 12, height: 7, filter: 'bicubic', linear: true },
    { width: 300, height: 5, fit: 'fill', filter: 'bilinear' },
    { width: 2, height: 3, fit: 'fill', filter: 'area' },
    { height: 14, filter: 'nearest' },
    { width: 40, height: 40, fit: 'contain', position: 'bottom-right', background: '#ff336699' },
    { width: 21, height: 20, fit: 'contain', enlarge: false },
    { width: 50, height: 9, fit: 'inside', filter: 'area' },
    { width: 5, height: 6, fit: 'outside' },
    { width: 34, height: 8, position: 'top-left', enlarge: false },
    { width: 9, height: 4, fit: 'fill', filter: 'bilinear', antialias: false },
  ],
  compare: ({ filter }) => (filter === 'nearest' ? { exact: true } : { weighted: true }),
  reference(image, parameters) {
    const { width, height, fit = 'cover', filter = 'lanczos3', position = '', background = 'black' } = parameters;
    const picture = stretched(image, ...scaledSize(image, parameters), filter, parameters);
    if (!width || !height || !['cover', 'contain'].includes(fit)) return picture;
    const box = { ...image, width, height };
    if (fit === 'cover') [box.width, box.height] = [Math.min(width, picture.width), Math.min(height, picture.height)];
    const offset = (spare, start, end) =>
      position.includes(start) ? 0 : position.includes(end) ? spare : Math.floor(spare / 2);
    const left = offset(box.width - picture.width, 'left', 'right');
    const top = offset(box.height - picture.height, 'top', 'bottom');
    return framed(picture, box, left, top, BACKGROUNDS[background]);
  },
};

/** `image` with its corner at `left` and `top` of a canvas. */
export function framed(image, canvas, left, top, background) {
  return generate(canvas, (x, y) => {
    const isInside = x >= left && x < left + image.width && y >= top && y < top + image.height;
    return isInside ? pixelAt(image, x - left, y - top) : background;
  });
}
