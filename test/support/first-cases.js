// For tests that try each operation once. test/operations/every-operation.test.js describes the specs.

import { listOperations } from '../../src/node/index.ts';
import { noise } from './images.js';

export const specs = Object.assign(
  {},
  ...Object.values(import.meta.glob('../reference/operations/*.js', { eager: true })),
);
export const NAMES = listOperations().map(({ name }) => name);
export const SOURCE = noise(31, 17, { translucent: true });

/** `{ parameters, forReference? }` for an operation on `SOURCE`. */
export async function firstCaseOf(kiln, op) {
  const [first] = specs[op].cases;
  return typeof first === 'function' ? first({ kiln, ...SOURCE, format: 'u8' }) : { parameters: first };
}
