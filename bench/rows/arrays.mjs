// The array primitives, on as many random u32 as the frame has pixels, and the FFT at sizes of its own.

import assert from 'node:assert/strict';
import { placeOfExtreme, runningSums } from '../../test/reference/arrays.js';
import { sampledError } from '../../test/reference/fourier.js';
import { seededRandom } from '../../test/support/images.js';
import { timeKernels } from '../lib/timing.mjs';

const made = new Map();

/** Rows share them, since they are slow to make. */
function randomWords(length, limit, seed) {
  const key = [length, limit, seed].join();
  if (made.has(key)) return made.get(key);
  const random = seededRandom(seed);
  const words = new Uint32Array(length);
  for (let i = 0; i < length; i++) words[i] = random() * limit;
  made.set(key, words);
  return words;
}

function assertEach(result, length, holds) {
  assert.equal(result.length, length);
  for (let i = 0; i < length; i++) if (!holds(i)) assert.fail(`element ${i} is ${result[i]}`);
}

/** `data` gives the typed arrays that `compute` gets as lazy arrays, and that `check` gets after the result. */
function arrayRow({ data = (length) => [randomWords(length, 2 ** 32, 1)], compute, check, ...row }) {
  return {
    ...row,
    once: true,
    prepare({ kiln, pixels }) {
      const inputs = data(pixels.width * pixels.height);
      const result = compute(...inputs.map((input) => kiln.array(input, { copy: false })));
      return {
        inputs,
        run: () => timeKernels(kiln, result),
        async check() {
          const elements = await result.read();
          check(elements, ...inputs);
          return elements;
        },
      };
    },
  };
}

/** A sum of scrambled elements: equal for two orders of the same elements, and almost never otherwise. */
function fingerprint(words) {
  let sum = 0;
  for (let i = 0; i < words.length; i++) sum = (sum + Math.imul(words[i] ^ (words[i] >>> 15), words[i] | 1)) | 0;
  return sum;
}

function fftRow(name, width, height) {
  return arrayRow({
    name: `fft ${name}`,
    shape: { width: 2 * width, height },
    data: () => [Float32Array.from(randomWords(2 * width * height, 2 ** 24, 1), (word) => word / 2 ** 23 - 1)],
    compute: (values) => values.fft({ width }),
    check(spectrum, values) {
      const error = sampledError(spectrum, values, { width }, 16);
      assert(error < 1e-6, `the spectrum is off by ${error} of its size`);
    },
  });
}

export default [
  arrayRow({
    name: 'sum',
    compute: (values) => values.reduce('sum').toArray(),
    check: ([sum], values) => assert.equal(sum, runningSums(values).at(-1)),
  }),
  arrayRow({
    name: 'argmax',
    compute: (values) => values.reduce('argmax').toArray(),
    check: ([place], values) => assert.equal(place, placeOfExtreme(values, 'max')),
  }),
  arrayRow({
    name: 'slice from the second',
    compute: (values) => values.slice(1),
    check: (rest, values) => assertEach(rest, values.length - 1, (i) => rest[i] === values[i + 1]),
  }),
  arrayRow({
    name: 'gather at random',
    data: (length) => [randomWords(length, 2 ** 32, 1), randomWords(length, length, 2)],
    compute: (values, indices) => values.gather(indices),
    check: (picked, values, indices) => assertEach(picked, indices.length, (i) => picked[i] === values[indices[i]]),
  }),
  arrayRow({
    name: 'exclusive scan',
    compute: (values) => values.scan(),
    check: (sums, values) =>
      assertEach(sums, values.length, (i) => sums[i] === (i && sums[i - 1] + values[i - 1]) >>> 0),
  }),
  arrayRow({
    name: 'exclusive scan of floats',
    data: (length) => [new Float32Array(randomWords(length, 1000, 1))],
    compute: (values) => values.scan(),
    check(sums, values) {
      const wanted = runningSums(values);
      assertEach(sums, values.length, (i) => Math.abs(sums[i] - wanted[i]) <= 1e-6 * wanted[i]);
    },
  }),
  arrayRow({
    name: 'compact half',
    data: (length) => [randomWords(length, 2 ** 32, 1), randomWords(length, 2, 2)],
    compute: (values, flags) => values.compact(flags),
    check(kept, values, flags) {
      let next = 0;
      assertEach(flags, values.length, (i) => !flags[i] || kept[next++] === values[i]);
      assert.equal(kept.length, next);
    },
  }),
  arrayRow({
    name: 'sort',
    compute: (values) => values.sort(),
    check(sorted, values) {
      assertEach(sorted, values.length, (i) => i === 0 || sorted[i - 1] <= sorted[i]);
      assert.equal(fingerprint(sorted), fingerprint(values));
    },
  }),
  arrayRow({
    name: 'sort by keys',
    data: (length) => [new Uint32Array(length).map((_, i) => i), randomWords(length, 2 ** 32, 1)],
    compute: (places, keys) => places.sortBy(keys),
    check(order, places, keys) {
      const follows = (a, b) => (keys[a] - keys[b] || a - b) < 0;
      assertEach(order, places.length, (i) => i === 0 || follows(order[i - 1], order[i]));
    },
  }),
  fftRow('2048²', 2048, 2048),
  fftRow('3840×2160', 3840, 2160),
  fftRow('2039², a prime', 2039, 2039),
  fftRow('of one row of 2²²', 2 ** 22, 1),
];
