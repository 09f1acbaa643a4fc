import { expect, test } from 'vitest';
import { histogramOf } from '../../reference/arrays.js';
import { describeEngines, expectElements, noise, noiseBelow } from './support.js';

describeEngines(
  'the histogram of an array',
  (kiln) => {
    const expectCounts = async (values, range, options = range) =>
      expectElements(await kiln.array(values).histogram(options), histogramOf(values, range));

    test('gives each integer a bin by default, at any length', async () => {
      for (const length of [0, 1, 5, 2 ** 18 + 3]) {
        await expectCounts(noiseBelow(300, length), { bins: 256, min: 0, max: 255 }, {});
      }
      const signed = Int32Array.from(noiseBelow(12, 999), (value) => value - 6);
      await expectCounts(signed, { bins: 7, min: -3, max: 3 }, { bins: 7, min: -3 });
      expect([...(await kiln.array(Uint32Array.of(0, 1, 0)).histogram({ bins: 1 }))]).toEqual([2]);
    });

    test.for([10, 4096, 65536])('cuts all u32 into %i bins exactly', async (bins) => {
      const edge = Math.ceil((7 * 2 ** 32) / bins);
      const values = Uint32Array.of(...noise(Uint32Array, 5000), 0, edge - 1, edge, 2 ** 32 - 1);
      await expectCounts(values, { bins, min: 0, max: 2 ** 32 });
    });

    test('counts floats from 0 to 1 by default, with both ends and both zeros, and no NaN', async () => {
      const values = Float32Array.of(-0, 0, -1e-45, 0.25, 0.24999999, 1, 1.0000001, NaN, Infinity, -Infinity);
      expect([...(await kiln.array(values).histogram({ bins: 4 }))]).toEqual([3, 1, 0, 1]);
      expect([...(await kiln.array(values).histogram({ bins: 2, min: -1, max: 1 }))]).toEqual([1, 5]);
    });

    test('counts floats in a narrow range, a huge one and one of a single value', async () => {
      await expectCounts(noise(Float32Array, 9001), { bins: 100, min: -7.5, max: 12 });
      await expectCounts(Float32Array.of(-3e38, -1e30, 1e30, 1e38), { bins: 6, min: -(2 ** 127), max: 2 ** 127 });
      const tenths = kiln.array(Float32Array.of(0.1, 0.1, 0.2));
      expect([...(await tenths.histogram({ bins: 2, min: 0.1, max: 0.1 }))]).toEqual([2, 0]);
    });
  },
  ['cpu', 'plain'],
);
