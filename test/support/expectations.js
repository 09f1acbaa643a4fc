import fc from 'fast-check';
import { expect } from 'vitest';
import { findMismatch } from './compare.js';

/** See `findMismatch` for the options. */
export function expectPixels(pixels, reference, options) {
  expect(findMismatch(pixels, reference, options)).toBeUndefined();
}

/** `action` must throw, or reject with, a `KilnError` of this code whose message has each of `parts`. */
export async function expectKilnError(action, code, ...parts) {
  const error = await (async () => action())().then(
    () => undefined,
    (thrown) => thrown,
  );
  expect(error, 'an error').toMatchObject({ name: 'KilnError', code });
  for (const part of parts) expect(error.message).toMatch(part);
}

/** Checks a property on the same few inputs every time. */
export function checkProperty(arbitrary, holds, numRuns = 20) {
  return fc.assert(fc.asyncProperty(arbitrary, holds), { seed: 1, numRuns });
}
