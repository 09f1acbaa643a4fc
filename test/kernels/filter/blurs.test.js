import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createEngine } from '../../../src/node/index.ts';
import { fromPixels } from '../../reference/image.js';
import { boxBlur, convolve, gaussianBlur } from '../../reference/operations/blur.js';
import { describeBackends, plainDevice, posingAsHardware } from '../../support/engines.js';
import { checkProperty, expectPixels } from '../../support/expectations.js';
import { flat, noise, paint } from '../../support/images.js';

const anyImage = fc.record({
  width: fc.integer({ min: 1, max: 280 }),
  height: fc.integer({ min: 1, max: 40 }),
  seed: fc.nat(),
});
const SPECS = { boxBlur, convolve, gaussianBlur };

async function checkStep(kiln, source, { op, ...parameters }) {
  const pixels = await kiln.fromPixels(source)[op](parameters).pixels();
  expectPixels(pixels, SPECS[op].reference(fromPixels(source), parameters), SPECS[op].compare?.(parameters, 'u8'));
}

describeBackends('blurs', (kiln) => {
  test('keep the last rows and columns of any size', () =>
    checkProperty(
      fc.tuple(anyImage, fc.integer({ min: 0, max: 60 })),
      async ([{ width, height, seed }, radius]) => {
        const source = noise(width, height, { translucent: true, seed });
        await checkStep(kiln, source, { op: 'gaussianBlur', sigma: 2.1 + radius / 70 });
        await checkStep(kiln, source, { op: 'boxBlur', radius });
      },
      12,
    ));

  test('leave a flat image exactly flat', async () => {
    for (const color of [
      [255, 1, 128, 255],
      [77, 254, 3, 90],
    ]) {
      const source = flat(45, 21, color);
      const image = kiln.fromPixels(source);
      for (const blurred of [
        image.gaussianBlur(3),
        image.gaussianBlur(70),
        image.gaussianBlur(1000),
        image.boxBlur(2),
        image.boxBlur(2000),
      ]) {
        expect(await blurred.pixels()).toEqual(source);
      }
    }
  });

  test('take no colour from transparent pixels, and keep that of faint ones', async () => {
    const source = paint(40, 9, (x) => (x < 20 ? [1, 0, 0, 0] : [0.2, 0.6, 0.4, 17 / 255]));
    for (const blurred of [kiln.fromPixels(source).gaussianBlur(3), kiln.fromPixels(source).boxBlur(4)]) {
      const { data } = await blurred.pixels();
      expect(Array.from(data.subarray(4 * 19, 4 * 19 + 3))).toEqual([51, 153, 102]);
    }
  });

  test('a wide Gaussian is within 2 levels at a hard edge', async () => {
    const edge = paint(420, 3, (x) => (x < 203 ? [0, 1, 0, 1] : [1, 0, 1, 1]));
    for (const sigma of [8.01, 11, 15.9, 16.1, 45]) await checkStep(kiln, edge, { op: 'gaussianBlur', sigma });
  });
});

test('the unrolled shaders that hardware gets are right too', async () => {
  const device = posingAsHardware(await plainDevice());
  const kiln = await createEngine({ device });
  await checkStep(kiln, noise(70, 19), { op: 'gaussianBlur', sigma: 1 });
  await checkStep(kiln, noise(70, 19), { op: 'convolve', kernel: [[1, 2, 4]] });
  await kiln.dispose();
  device.destroy();
});
