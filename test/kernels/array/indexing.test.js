import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compacted, gathered, placeOfExtreme } from '../../reference/arrays.js';
import { plainDevice, withEngine, withLimits } from '../../support/engines.js';
import { checkProperty, expectKilnError } from '../../support/expectations.js';
import { describeEngines, expectElements, LENGTHS, noise, noiseBelow, TYPES } from './support.js';

const searchesOf = (array) => ({ min: array.reduce('argmin'), max: array.reduce('argmax') });
const placesIn = (values) => ({ min: placeOfExtreme(values, 'min'), max: placeOfExtreme(values, 'max') });

describeEngines('slice, gather, argmin and argmax', (kiln, kind) => {
  const arrayOf = (...words) => kiln.array(Uint32Array.from(words));
  /** The same elements, with a length that only the device knows and `spare` others behind them. */
  function withHiddenLength(values, spare) {
    const all = noise(values.constructor, values.length + spare, 9);
    all.set(values);
    return kiln.array(all).compact(kiln.array(new Uint32Array(all.length).fill(1, 0, values.length)));
  }

  test('slice as JavaScript does, whoever knows the length', () => {
    const end = fc.oneof(fc.integer({ min: -14, max: 14 }), fc.constantFrom(undefined, 2.5, -0.5, 2 ** 40, -Infinity));
    return checkProperty(
      fc.record({ length: fc.nat(12), spare: fc.nat(6), ends: fc.tuple(end, end) }),
      async ({ length, spare, ends }) => {
        const values = noise(Int32Array, length);
        const [known, hidden] = [kiln.array(values), withHiddenLength(values, spare)].map((it) => it.slice(...ends));
        const wanted = values.slice(...ends);
        expect([known.length, hidden.length]).toEqual([wanted.length, undefined]);
        expect(await kiln.run({ known, hidden })).toEqual({ known: wanted, hidden: wanted });
      },
      80,
    );
  });

  test('slice from the end to the start of an array that is shorter than its capacity', async () => {
    expect([
      ...(await withHiddenLength(Uint32Array.of(5, 6, 7), 9)
        .slice(-2, 3)
        .read()),
    ]).toEqual([6, 7]);
  });

  test.for(TYPES)('slice and gather a $name of any length', async (Type) => {
    for (const length of [...LENGTHS, ...(kind === 'cpu' ? [2 ** 19 + 5] : [])]) {
      const [values, indices] = [noise(Type, length), noiseBelow(length + 2, length + 3)];
      const array = kiln.array(values);
      const got = await kiln.run({ part: array.slice(1, -2), picked: array.gather(kiln.array(indices)) });
      expectElements(got.part, values.slice(1, -2));
      expectElements(got.picked, gathered(values, indices));
    }
  });

  test('move floats bit for bit', async () => {
    const bits = Uint32Array.of(7, 0x80000000, 0xffc00123, 0x7f800001, 1);
    const array = kiln.array(new Float32Array(bits.buffer));
    const moved = await array
      .slice(1)
      .gather(arrayOf(3, 2, 1, 0))
      .read();
    expect(new Uint32Array(moved.buffer)).toEqual(bits.slice(1).reverse());
  });

  test('gather 0 for an index out of range, and nothing for no index', async () => {
    const values = Float32Array.of(5, 6, 7);
    const indices = Int32Array.of(2, -1, 3, 4, -(2 ** 31), 2 ** 31 - 1, 0);
    const got = await withHiddenLength(values, 4).gather(withHiddenLength(indices, 3)).read();
    expect([...got]).toEqual([7, 0, 0, 0, 0, 0, 5]);
    expect(await kiln.array(values).gather(arrayOf()).read()).toEqual(new Float32Array());
  });

  test.for(TYPES)('find the first of the extremes of a $name', async (Type) => {
    for (const length of [...LENGTHS.slice(1), 2 ** 18 + 9]) {
      const values = noise(Type, length, length);
      // The second half repeats the first, so that each extreme ties with one in another tile.
      const tied = values.slice().copyWithin(length >> 1, 0);
      const lastIsLeast = values.toSorted().reverse();
      for (const it of [values, tied, lastIsLeast])
        expect(await kiln.run(searchesOf(kiln.array(it)))).toEqual(placesIn(it));
    }
  });

  test('find the first NaN, and take −0 for less than +0', async () => {
    const cases = [
      [[1, NaN, -Infinity, Infinity, NaN], { min: 1, max: 1 }],
      [[0, -0, 0, -0], { min: 1, max: 0 }],
      [[-0, 0], { min: 0, max: 1 }],
      [[Infinity, Infinity], { min: 0, max: 0 }],
      [[3e-45, 1e-45, 4e-45], { min: 1, max: 2 }],
    ];
    for (const [list, wanted] of cases) {
      expect(await kiln.run(searchesOf(kiln.array(Float32Array.from(list))))).toEqual(wanted);
    }
    const twoNaNs = new Float32Array(Uint32Array.of(0, 0xffc00001, 0x7fc00000).buffer);
    expect(await kiln.run(searchesOf(kiln.array(twoNaNs)))).toEqual({ min: 1, max: 1 });
  });

  test('search only the elements that were kept, and hand the index on', async () => {
    const [values, flags] = [noise(Float32Array, 30_000), noiseBelow(3, 30_000)];
    const [kept, wanted] = [kiln.array(values).compact(kiln.array(flags)), compacted(values, flags)];
    expect(await kiln.run(searchesOf(kept))).toEqual(placesIn(wanted));
    expect([...(await kept.gather(kept.reduce('argmax').toArray()).read())]).toEqual([wanted.toSorted().at(-1)]);
    // The tiles past the length hold this value as their minimum too.
    const largest = withHiddenLength(new Uint32Array(3).fill(2 ** 32 - 1), 20_000);
    expect(await largest.reduce('argmin')).toBe(0);
  });

  test('find no place among no elements', async () => {
    for (const none of [arrayOf(), withHiddenLength(new Float32Array(), 9000)]) {
      await expectKilnError(() => none.reduce('argmin'), 'invalid-parameter', 'an empty array has no argmin');
      expect([...(await none.reduce('argmax').toArray().read())]).toEqual([2 ** 32 - 1]);
    }
  });

  test('pass on a mistake in the lengths of earlier steps', async () => {
    const right = withHiddenLength(Uint32Array.of(1, 0), 1).sortBy(arrayOf(2, 1));
    const wrong = withHiddenLength(Uint32Array.of(1, 0), 1).sortBy(arrayOf(3, 2, 1));
    const results = [wrong.slice(1), wrong.gather(right), right.gather(wrong), wrong.reduce('argmax').toArray()];
    for (const it of results) await expectKilnError(() => it.read(), 'invalid-parameter', /2, got 3/);
    expect([...(await right.gather(right.scan({ inclusive: true })).read())]).toEqual([0, 1]);
  });
});

test('slice, gather and argmax cover an array that needs more workgroups than one dimension has', async () => {
  const device = withLimits(await plainDevice(), { maxComputeWorkgroupsPerDimension: 7 });
  const [values, indices] = [noise(Int32Array, 90_001), noiseBelow(90_001, 70_003)];
  const { part, picked, ...places } = await withEngine({ backend: 'gpu', device }, (kiln) => {
    const array = kiln.array(values);
    return kiln.run({ part: array.slice(3), picked: array.gather(kiln.array(indices)), ...searchesOf(array) });
  });
  device.destroy();
  expectElements(part, values.slice(3));
  expectElements(picked, gathered(values, indices));
  expect(places).toEqual(placesIn(values));
});
