import { fromPixels } from '../reference/image.js';

export const HEAD = 'fn pixel(color: vec4f, position: vec2i) -> vec4f';

/** Gives the float64 colour at a place inside the image. */
export function readerOf(pixels) {
  const { width, data } = fromPixels(pixels);
  return (x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 4)];
}

/** A float64 image from a function of a place, and of a way to read the source. */
export function expected(pixels, colorAt) {
  const [source, at] = [fromPixels(pixels), readerOf(pixels)];
  const { width, data } = source;
  return { ...source, data: data.map((_, i) => colorAt((i >> 2) % width, Math.floor(i / 4 / width), at)[i % 4]) };
}
