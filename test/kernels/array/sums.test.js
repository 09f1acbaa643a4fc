import { expect, test } from 'vitest';
import { runningSums } from '../../reference/arrays.js';
import { describeEngines, expectElements, LENGTHS, noise, TYPES } from './support.js';

/** Each float sum may be off by a few roundings of the sum of the magnitudes. */
function expectSums(got, values, first) {
  const wanted = runningSums(values).subarray(first, first + got.length);
  if (!(values instanceof Float32Array)) return expectElements(got, wanted);
  const magnitudes = runningSums(values.map(Math.abs)).subarray(first);
  const at = wanted.findIndex((sum, i) => !(Math.abs(got[i] - sum) <= 1e-6 * magnitudes[i]));
  expect(got[at], `sum ${at} of ${values.length}`).toBe(wanted[at]);
}

async function expectAllSums(kiln, values) {
  const array = kiln.array(values);
  const got = await kiln.run({ sum: array.reduce('sum'), before: array.scan(), upTo: array.scan({ inclusive: true }) });
  expect([got.before.length, got.upTo.length]).toEqual([values.length, values.length]);
  expectSums(values.constructor.of(got.sum), values, values.length);
  expectSums(got.before, values, 0);
  expectSums(got.upTo, values, 1);
}

describeEngines('reduce and scan', (kiln, kind) => {
  test.for(TYPES)('sum a $name of any length', async (Type) => {
    for (const length of [...LENGTHS, kind === 'cpu' ? 2 ** 19 + 5 : 70_001])
      await expectAllSums(kiln, noise(Type, length));
  });

  test.for(TYPES)('find the extremes of a $name', async (Type) => {
    for (const length of [1, 5, 8193, 2 ** 18 + 1]) {
      const values = noise(Type, length);
      const [array, sorted] = [kiln.array(values), values.toSorted()];
      const got = await kiln.run({ min: array.reduce('min'), max: array.reduce('max') });
      expect(got).toEqual({ min: sorted[0], max: sorted.at(-1) });
    }
  });

  test('keep the sum of many equal floats accurate', async () => {
    // Added one by one in float32, these come out 1% too large.
    await expectAllSums(kiln, new Float32Array(1_100_000).fill(0.1));
  });

  test('treat NaN, infinities and zeros as Math.min and Math.max do', async () => {
    const lists = [[0, -0], [-0, 0], [Infinity], [-Infinity], [-3, -2], [1, NaN, -Infinity, Infinity], [1e-45, 3e-45]];
    const negativeNaN = new Float32Array(Uint32Array.of(0, 0xffc00001).buffer);
    for (const values of [...lists.map((list) => Float32Array.from(list)), negativeNaN]) {
      const array = kiln.array(values);
      const got = await kiln.run({ min: array.reduce('min'), max: array.reduce('max') });
      expect(got).toEqual({ min: Math.min(...values), max: Math.max(...values) });
    }
  });

  test('let a huge element or a NaN change only the sums after it', async () => {
    const values = new Float32Array(9000).fill(1);
    [values[4101], values[8500]] = [2 ** 100, NaN];
    expectElements(await kiln.array(values).scan().read(), Float32Array.from(runningSums(values).subarray(0, -1)));
  });

  test('give the same floats on every run', async () => {
    const array = kiln.array(noise(Float32Array, 100_000));
    expectElements(await array.scan().read(), await array.scan().read());
  });
});
