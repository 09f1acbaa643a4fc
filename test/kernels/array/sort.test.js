import { test } from 'vitest';
import { sortedBy } from '../../reference/arrays.js';
import { describeEngines, expectElements, noise, noiseBelow, TYPES } from './support.js';

const placesOf = ({ length }) => Uint32Array.from({ length }, (_, i) => i);

describeEngines('sort', (kiln, kind) => {
  // The CPU has one task for the short lengths, and splits the long one among three.
  const long = kind === 'cpu' ? 2 ** 19 + 77 : 9001;
  const expectStable = async (keys) => {
    const places = placesOf(keys);
    expectElements(await kiln.array(places).sortBy(kiln.array(keys)).read(), sortedBy(places, keys));
  };

  test.for(TYPES)('orders a $name of any length', async (Type) => {
    for (const length of [0, 1, 5, 512, 1537, long]) {
      const values = noise(Type, length);
      expectElements(await kiln.array(values).sort().read(), values.toSorted());
    }
  });

  test('keeps the order of equal keys', async () => {
    await expectStable(noiseBelow(19, long).map((key) => key * 0x0d0b0705));
    await expectStable(new Uint32Array(long).fill(0xffffffff));
  });

  test('puts −0 before +0, and every NaN last and in its order', async () => {
    const keys = Float32Array.of(NaN, 0, Infinity, -0, 0, -Infinity, 1e-45, NaN, -1e-45, -0, 3);
    new Uint32Array(keys.buffer).set([0xffc00001], 4);
    expectElements(await kiln.array(keys).sort().read(), keys.toSorted());
    await expectStable(keys);
  });
});
