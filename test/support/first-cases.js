// For tests that try each operation. test/operations/every-operation.test.js describes the specs.

import { listOperations } from '../../src/node/index.ts';
import { fromPixels } from '../reference/image.js';
import { findMismatch } from './compare.js';
import { formatOf, noise } from './images.js';

export const specs = Object.assign(
  {},
  ...Object.values(import.meta.glob('../reference/operations/*.js', { eager: true })),
);
export const NAMES = listOperations().map(({ name }) => name);
export const SOURCE = noise(31, 17, { translucent: true });

/** `{ parameters, forReference }` for one of an operation's cases, on an image of that size and format. */
export async function parametersOf(kiln, testCase, { width, height }, format = 'u8') {
  const made =
    typeof testCase === 'function' ? await testCase({ kiln, width, height, format }) : { parameters: testCase };
  return { forReference: made.parameters, ...made };
}

export function firstCaseOf(kiln, op) {
  return parametersOf(kiln, specs[op].cases[0], SOURCE);
}

/** Says where an operation's result strays from its float64 reference. A source that is not RGBA brings its `rgba`. */
export async function mismatchOf(kiln, op, testCase, source) {
  const format = formatOf(source);
  const { parameters, forReference } = await parametersOf(kiln, testCase, source, format);
  const pixels = await kiln.fromPixels(source)[op](parameters).pixels();
  const expected = specs[op].reference(fromPixels(source.rgba ?? source), forReference);
  return findMismatch(pixels, expected, specs[op].compare?.(forReference, format));
}
