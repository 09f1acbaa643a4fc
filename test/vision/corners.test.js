import { expect, test } from 'vitest';
import { findCorners } from '../../src/vision/index.ts';
import { goodCorners, lumaPlane } from '../reference/features.js';
import { describeBackends, engineFor, hardwareEngine } from '../support/engines.js';
import { expectKilnError } from '../support/expectations.js';
import { flat, noise, noiseOfChannels, paint } from '../support/images.js';
import { chessboard, maskFrom, pixelsOf } from '../support/masks.js';

async function expectCorners(kiln, source, options) {
  const wanted = goodCorners(lumaPlane(source), options);
  expect(wanted.length).toBeGreaterThan(0);
  expect(await findCorners(kiln.fromPixels(source), options)).toEqual(wanted);
}

describeBackends('findCorners', (kiln) => {
  test.each([
    [noise(67, 45, { translucent: true }), undefined],
    [noise(263, 9, { format: 'u16' }), { minDistance: 0, quality: 0.3 }],
    [noiseOfChannels(1, 40, 50), { count: 7, minDistance: 2.5 }],
  ])('finds the corners of its definition, in order: %#', (source, options) => expectCorners(kiln, source, options));

  test("finds a rectangle's four, though there is a NaN", async () => {
    const level = (x, y) => (x === 2 && y === 2 ? Number.NaN : Number(x >= 10 && x <= 40 && y >= 8 && y <= 25));
    const corners = await findCorners(kiln.fromPixels(paint(50, 40, (x, y) => [level(x, y), 0, 0, 1], 'f32')));
    expect(corners.map(String).sort()).toEqual(['10,25', '10,8', '40,25', '40,8']);
  });

  test('finds none where there are none', async () => {
    const stripes = pixelsOf(maskFrom(30, 30, (x) => x % 7 < 3));
    for (const source of [
      flat(20, 20, [9, 99, 200, 255]),
      stripes,
      pixelsOf(chessboard(20, 20)),
      noise(1, 1),
      noise(9, 2),
    ]) {
      expect(await findCorners(kiln.fromPixels(source))).toEqual([]);
    }
  });
});

test('findCorners reads back only what it found', async () => {
  const kiln = await engineFor('gpu');
  const square = kiln.fromPixels(pixelsOf(maskFrom(600, 400, (x, y) => x > 300 && y > 200)));
  expect(await findCorners(square)).toEqual([[301, 201]]);
  expect(kiln.lastProfile.bytesDownloaded).toBeLessThan(100);
});

test('findCorners is right in the form that a card runs', async () =>
  expectCorners(await hardwareEngine(), noise(67, 45)));

test('findCorners names bad input', async () => {
  const image = (await engineFor('cpu')).fromPixels(noise(8, 8));
  await expectKilnError(() => findCorners(image, { quality: 2 }), 'invalid-parameter', 'quality must be');
  await expectKilnError(() => findCorners(image, { maxCorners: 5 }), 'invalid-parameter', 'maxCorners');
});
