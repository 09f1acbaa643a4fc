// The references follow the manual's definitions in plain float64, and share no code with src/. A reference image is
// { width, height, format, data }, where data is RGBA in 0..1, neither rounded nor clamped.

import { FULL_SCALE, formatOf } from '../support/images.js';

export function fromPixels(pixels) {
  const format = formatOf(pixels);
  const [data, top] = [new Float64Array(pixels.data), FULL_SCALE[format]];
  for (let i = 0; i < data.length; i++) data[i] /= top;
  return { width: pixels.width, height: pixels.height, format, data };
}

export function generate({ width, height, format }, colorAt) {
  const data = new Float64Array(4 * width * height);
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) data.set(colorAt(x, y), 4 * (y * width + x));
  return { width, height, format, data };
}

function fold(index, size, border) {
  if (border === 'clamp') return Math.min(size - 1, Math.max(0, index));
  if (border === 'wrap') return ((index % size) + size) % size;
  if (border === 'transparent') return index >= 0 && index < size ? index : undefined;
  let mirrored = size === 1 ? 0 : Math.abs(index);
  while (mirrored >= size) mirrored = Math.abs(2 * (size - 1) - mirrored);
  return mirrored;
}

export function pixelAt({ width, height, data }, x, y, border = 'clamp') {
  const [column, row] = [fold(x, width, border), fold(y, height, border)];
  if (column === undefined || row === undefined) return [0, 0, 0, 0];
  const at = 4 * (row * width + column);
  return [data[at], data[at + 1], data[at + 2], data[at + 3]];
}

export function mapPixels(image, change) {
  return generate(image, (x, y) => change(pixelAt(image, x, y), x, y));
}

/** `change` takes and gives red, green and blue. */
export function mapColors(image, change) {
  return mapPixels(image, ([r, g, b, a], x, y) => [...change([r, g, b], x, y), a]);
}

export function premultiplied(image) {
  return mapPixels(image, ([r, g, b, a]) => [r * a, g * a, b * a, a]);
}

export function unpremultiplied(image) {
  return mapPixels(image, ([r, g, b, a]) => (Math.abs(a) < 1e-12 ? [0, 0, 0, a] : [r / a, g / a, b / a, a]));
}

export function clamped(image) {
  if (image.format === 'f32') return image;
  const data = image.data.slice();
  for (let i = 0; i < data.length; i++) data[i] = Math.min(1, Math.max(0, data[i]));
  return { ...image, data };
}

/** The image as its format would hold it. */
export function stored(image) {
  const top = FULL_SCALE[image.format];
  const round = image.format === 'f32' ? Math.fround : (value) => Math.floor(value * top + 0.5) / top;
  return { ...image, data: clamped(image).data.map(round) };
}

export function luma([r, g, b]) {
  return 0.299 * r + 0.587 * g + 0.114 * b;
}
