import { expect, test } from 'vitest';
import { createEngine } from '../../../src/node/index.ts';
import { describeBackends, engineFor } from '../../support/engines.js';
import { mismatchOf } from '../../support/first-cases.js';
import { noise, noiseOfChannels } from '../../support/images.js';

// On the GPU, a small shape is read pixel by pixel, and a large disc's tall columns are read from a second image.
describeBackends('erode and dilate in a shape', (kiln) => {
  test.each([
    ['erode', 'disc', 7, 'transparent', 'u8'],
    ['dilate', 'disc', 12, 'transparent', 'u8'],
    ['erode', 'disc', 8, 'wrap', 'u16'],
    ['dilate', 'disc', 9, 'mirror', 'f32'],
    ['erode', 'cross', 30, 'clamp', 'f32'],
    ['dilate', 'disc', 1, 'clamp', 'u16'],
  ])('%s, %s of %i, %s border, on %s', async (op, shape, radius, border, format) => {
    // The second is smaller than most of the shapes.
    for (const [width, height] of [
      [45, 38],
      [9, 5],
    ]) {
      const sources = [
        noise(width, height, { format, translucent: true }),
        noiseOfChannels(1, width, height, { format }),
      ];
      for (const source of sources)
        expect(await mismatchOf(kiln, op, { radius, shape, border }, source)).toBeUndefined();
    }
  });

  test('one pixel dilates to the disc itself', async () => {
    const data = new Uint8Array(201 * 201).fill(255, 100 * 201 + 100, 100 * 201 + 101);
    const disc = kiln.fromPixels({ width: 201, height: 201, channels: 1, data }).dilate({ radius: 100, shape: 'disc' });
    // Gauss's count of the whole points within 100 of the origin.
    expect(await disc.toArray({ channels: 'red' }).reduce('sum')).toBe(255 * 31_417);
  });
});

test.each(['clamp', 'wrap'])('a disc with a %s border is the same in tiles', async (border) => {
  const cpu = await engineFor('cpu');
  const tiled = await createEngine({ backend: 'gpu', device: (await engineFor('gpu')).device, memoryBudget: 2 ** 19 });
  const eroded = (kiln) => kiln.fromPixels(noiseOfChannels(1, 701, 403)).erode({ radius: 7, shape: 'disc', border });
  expect(eroded(tiled).explain().passes[0].tiling).toMatch('in tiles');
  expect(
    Buffer.compare(
      ...(await Promise.all([tiled, cpu].map(async (kiln) => Buffer.from((await eroded(kiln).pixels()).data)))),
    ),
  ).toBe(0);
  await tiled.dispose();
});
