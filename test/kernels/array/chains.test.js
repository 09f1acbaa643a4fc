import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compacted, histogramOf, runningSums, sortedBy } from '../../reference/arrays.js';
import { checkProperty, expectKilnError } from '../../support/expectations.js';
import { describeEngines, expectElements, noise, noiseBelow } from './support.js';

describeEngines('chains of array steps', (kiln) => {
  const arrayOf = (...words) => kiln.array(Uint32Array.from(words));

  test('follow a length that only the device knows, in one request', () =>
    checkProperty(
      fc.record({ length: fc.nat(10_000), sparsity: fc.constantFrom(1, 2, 50, 20_000), seed: fc.nat(99) }),
      async ({ length, sparsity, seed }) => {
        const flags = noiseBelow(sparsity, length, seed + 1).map((value) => value === 0);
        const all = [noise(Uint32Array, length, seed + 2), noiseBelow(3, length, seed + 3)];
        const [values, keys] = all.map((it) => compacted(it, flags));
        const [lazyValues, lazyKeys] = all.map((it) => kiln.array(it).compact(kiln.array(flags)));
        const got = await kiln.run({
          sum: lazyValues.reduce('sum'),
          sums: lazyValues.sort().scan(),
          byKey: lazyValues.sortBy(lazyKeys),
          fewer: lazyValues.compact(lazyKeys),
          counts: lazyKeys.histogram({ bins: 3 }),
        });
        expect(got.sum).toBe(runningSums(values).at(-1));
        expectElements(got.sums, runningSums(values.toSorted()).subarray(0, -1));
        expectElements(got.byKey, sortedBy(values, keys));
        expectElements(got.fewer, compacted(values, keys));
        expectElements(got.counts, histogramOf(keys, { bins: 3, min: 0, max: 2 }));
      },
      6,
    ));

  test('start from a kept array without computing it again, until it is disposed of', async () => {
    const kept = arrayOf(5, 6, 7)
      .compact(arrayOf(1, 0, 1))
      .keep();
    await kept.ready();
    expect([...(await kept.scan().read())]).toEqual([0, 5]);
    expect(kiln.lastProfile.passes.map(({ name }) => name)).toEqual(['scan']);
    kept.dispose();
    await expectKilnError(() => kept.read(), 'disposed');
  });

  test("read into the caller's array", async () => {
    const into = new Uint32Array(3);
    const got = await arrayOf(5, 6, 7)
      .compact(arrayOf(0, 1, 1))
      .read({ into });
    expect([got.buffer === into.buffer, ...got]).toEqual([true, 6, 7]);
  });

  test('report unequal lengths that only the device could compare, however long the chain', async () => {
    const wrong = arrayOf(5, 6, 7)
      .compact(arrayOf(1, 0, 1))
      .sortBy(arrayOf(3, 2, 1));
    const counts = wrong.histogram({ bins: 3 }).toArray();
    const kept = wrong.keep();
    const results = [wrong.read(), kept.read(), wrong.scan().reduce('sum'), arrayOf(1, 2, 3).compact(counts).count()];
    await Promise.all(results.map((it) => expectKilnError(() => it, 'invalid-parameter', "array's length, 2, got 3")));
    kept.dispose();
  });

  test('have no extreme of no elements, and a neutral one on the device', async () => {
    const none = arrayOf(5).compact(arrayOf(0));
    await expectKilnError(() => none.reduce('min'), 'invalid-parameter', 'an empty array has no min');
    await expectKilnError(() => arrayOf().reduce('max'), 'invalid-parameter', 'an empty array has no max');
    const extremes = async (array) => [
      ...(await array.reduce('min').toArray().read()),
      ...(await array.reduce('max').toArray().read()),
    ];
    expect(await extremes(none)).toEqual([2 ** 32 - 1, 0]);
    expect(await extremes(kiln.array(new Int32Array()))).toEqual([2 ** 31 - 1, -(2 ** 31)]);
    expect(await extremes(kiln.array(new Float32Array()))).toEqual([Infinity, -Infinity]);
  });
});
