import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect } from 'vitest';
import { engineFor, withEngine } from '../../support/engines.js';

/** Codecs run on the host, so one backend is enough for most of these tests. */
export const kiln = await engineFor('cpu');

/** A file's size, format and pixels, with each pixel as a list. */
export async function opened(file, options) {
  const image = await kiln.open(file, options);
  const { width, height, data } = await image.pixels();
  const pixels = Array.from({ length: width * height }, (_, i) => Array.from(data.subarray(4 * i, 4 * i + 4)));
  return { width, height, format: image.format, pixels };
}

export function sharpOf({ width, height, data }) {
  return sharp(data, { raw: { width, height, channels: 4 } });
}

export function largestGap(got, wanted) {
  if (got.length !== wanted.length) return Number.POSITIVE_INFINITY;
  return got.reduce((most, value, i) => Math.max(most, Math.abs(value - wanted[i])), 0);
}

/** Gives what `use` does with an engine of its own, and that engine's warnings. */
export async function withWarnings(use) {
  const warnings = [];
  const result = await withEngine({ backend: 'cpu', threads: 1, onWarning: (it) => warnings.push(it) }, use);
  return { result, warnings };
}

export async function firstPixel(image) {
  return [...(await image.pixels({ format: 'u8' })).data.subarray(0, 4)];
}

export function expectNear(got, wanted, within = 1) {
  expect(largestGap(got.slice(0, wanted.length), wanted), `${got} for ${wanted}`).toBeLessThanOrEqual(within);
}

export function avifFixture(name) {
  return readFileSync(new URL(`../../fixtures/avif/${name}.avif`, import.meta.url));
}
