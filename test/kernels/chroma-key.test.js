import { expect, test } from 'vitest';
import { describeBackends } from '../support/engines.js';
import { flat } from '../support/images.js';

describeBackends('chromaKey', (kiln) => {
  const keyed = async (rgb, parameters) => [
    ...(
      await kiln
        .fromPixels(flat(1, 1, [...rgb, 255]))
        .chromaKey(parameters)
        .pixels()
    ).data,
  ];

  test('a real screen vanishes, in its light and in its shadow', async () => {
    for (const rgb of [
      [0, 255, 0],
      [60, 170, 80],
      [24, 68, 32],
    ])
      expect((await keyed(rgb))[3]).toBe(0);
    expect((await keyed([30, 70, 190], 'blue'))[3]).toBe(0);
  });

  test('skin, greys, yellow and cyan stay as they are', async () => {
    for (const rgb of [
      [220, 150, 120],
      [0, 0, 0],
      [255, 255, 255],
      [255, 255, 0],
      [0, 200, 200],
    ]) {
      expect(await keyed(rgb)).toEqual([...rgb, 255]);
    }
  });

  test('spill holds green to the greater of red and blue, whichever green the key is', async () => {
    for (const color of ['lime', '#30a050']) expect(await keyed([160, 180, 120], color)).toEqual([160, 160, 120, 255]);
    expect(await keyed([160, 180, 120], { spill: 0.5 })).toEqual([160, 170, 120, 255]);
  });

  test('with no softness, nothing is translucent', async () => {
    const alphas = [];
    for (const red of [99, 101]) alphas.push((await keyed([red, 200, 0], { tolerance: 0.5, softness: 0 }))[3]);
    expect(alphas).toEqual([0, 255]);
  });
});
