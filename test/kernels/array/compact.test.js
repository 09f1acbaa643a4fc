import { expect, test } from 'vitest';
import { compacted } from '../../reference/arrays.js';
import { describeEngines, expectElements, LENGTHS, noise, noiseBelow } from './support.js';

describeEngines('compact', (kiln) => {
  const expectCompacted = async (values, flags) =>
    expectElements(await kiln.array(values).compact(kiln.array(flags)).read(), compacted(values, flags));

  test('keeps some, all or none, at any length', async () => {
    for (const length of [...LENGTHS, 2 ** 18 + 7]) {
      const values = noise(Int32Array, length);
      await expectCompacted(values, noiseBelow(3, length));
      if (length < 10_000)
        for (const flag of [0, 2 ** 31])
          await expectCompacted(
            values,
            values.map(() => flag),
          );
    }
  });

  test('takes float flags, of which only 0 and −0 drop an element', async () => {
    await expectCompacted(Float32Array.of(1, 2, -0, NaN, 5, 6), Float32Array.of(0, -0, 1e-45, NaN, -1, 0));
  });

  test('leaves the length with the device, which can be asked', async () => {
    const kept = kiln.array(Uint32Array.of(7, 8, 9)).compact(kiln.array(Uint32Array.of(1, 0, 1)));
    expect([kept.length, kept.capacity, await kept.count()]).toEqual([undefined, 3, 2]);
  });
});
