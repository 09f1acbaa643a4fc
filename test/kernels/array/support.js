import { describe, expect } from 'vitest';
import { engineFor, plainEngine } from '../../support/engines.js';
import { seededRandom } from '../../support/images.js';

export const TYPES = [Uint32Array, Int32Array, Float32Array];

/** Round the edges of a vector, and of each kernel's tile. */
export const LENGTHS = [0, 1, 3, 5, 513, 2048, 2049, 8192, 8193, 20_011];

const ENGINES = { cpu: () => engineFor('cpu'), subgroups: () => engineFor('gpu'), plain: plainEngine };

/** Declares a suite for the CPU, for the subgroup kernels and for the plain ones, or for some of those `kinds`. */
export function describeEngines(name, define, kinds = Object.keys(ENGINES)) {
  for (const kind of kinds) describe(`${name} (${kind})`, async () => define(await ENGINES[kind](), kind));
}

/** Seeded noise: any integer of the type, or floats of either sign and many magnitudes. */
export function noise(Type, length, seed = 1) {
  const random = seededRandom(seed);
  const values = new Type(length);
  for (let i = 0; i < length; i++) {
    const word = (random() * 2 ** 32) | 0;
    values[i] = Type === Float32Array ? word / 2 ** (16 + (word & 15)) : word;
  }
  return values;
}

/** Numbers from 0 up to, and not with, `limit`. */
export function noiseBelow(limit, length, seed = 2) {
  return noise(Uint32Array, length, seed).map((word) => (word >>> 4) % limit);
}

/** Like `toEqual`, but quick on long arrays, and it names the first difference. */
export function expectElements(got, wanted) {
  expect([got.constructor.name, got.length]).toEqual([wanted.constructor.name, wanted.length]);
  const at = wanted.findIndex((element, i) => !Object.is(element, got[i]));
  expect(got[at], `element ${at} of ${wanted.length}`).toBe(wanted[at]);
}
