import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BORDERS } from '../../../src/core/abi.ts';
import { medianNetwork } from '../../../src/kernels/filter/median/median-network.ts';
import { describeBackends, engineFor, plainEngine } from '../../support/engines.js';
import { checkProperty, expectKilnError } from '../../support/expectations.js';
import { mismatchOf } from '../../support/first-cases.js';
import {
  channelOf,
  FORMATS,
  flat,
  grayRow,
  noise,
  noiseOfChannels,
  paint,
  seededRandom,
} from '../../support/images.js';
import { expectStep } from '../../support/spatial.js';

const upTo = (max) => fc.integer({ min: 1, max });

/** Floats on both sides of 0 and past 1, with many ties. */
function wideFloats(width, height) {
  const random = seededRandom(3);
  return paint(width, height, () => [0, 1, 2, 3].map(() => Math.round(40 * random() - 20) / 4 + 0), 'f32');
}

describeBackends('neighbourhoods', (kiln) => {
  test('rank floats of any sign and size', async () => {
    for (const step of [
      { op: 'median', radius: 1 },
      { op: 'median', radius: 5, border: 'mirror' },
      { op: 'erode', radius: 1, border: 'transparent' },
    ]) {
      await expectStep(kiln, wideFloats(13, 9), step);
    }
  });

  test('take medians exactly at every change of method', async () => {
    for (const radius of [3, 4, 6, 7, 8]) await expectStep(kiln, noise(9, 70), { op: 'median', radius });
  });

  test('take windows far larger than the image', async () => {
    await expectStep(kiln, noise(3, 2), { op: 'median', radius: 30 });
    const row = kiln.fromPixels(grayRow([40, 200, 7, 90]));
    expect(channelOf(await row.dilate(1000).pixels(), 0)).toEqual([200, 200, 200, 200]);
    expect(channelOf(await row.erode(1000).pixels(), 0)).toEqual([7, 7, 7, 7]);
  });

  test('leave a flat image exactly flat', async () => {
    const source = flat(19, 9, [77, 254, 3, 90]);
    for (const step of [
      { op: 'sharpen', amount: 100 },
      { op: 'bilateral', radius: 3 },
      { op: 'median', radius: 9 },
    ]) {
      expect(await kiln.fromPixels(source).apply([step]).pixels()).toEqual(source);
    }
  });

  test('count plain paper as not above its own mean, at every level', async () => {
    const image = kiln.fromPixels(paint(256 * 3, 1, (x) => [Math.floor(x / 3) / 255, 0.2, 0.7, 1]));
    const middles = async (offset) =>
      channelOf(await image.adaptiveThreshold({ radius: 1, offset }).pixels(), 0).filter((_, x) => x % 3 === 1);
    expect(new Set(await middles(0))).toEqual(new Set([0]));
    expect(new Set(await middles(0.001))).toEqual(new Set([255]));
  });

  test('finish on NaN and infinity, and keep them from far pixels', async () => {
    const source = noise(70, 9, { format: 'f32', translucent: true });
    const spoilt = { ...source, data: source.data.slice() };
    for (let y = 0; y < 9; y++)
      spoilt.data.set(
        [Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, y % 2 ? Number.NaN : 1],
        4 * 70 * y,
      );
    for (const step of [
      { op: 'median', radius: 1 },
      { op: 'median', radius: 5, border: 'mirror' },
      { op: 'dilate', radius: 5, border: 'transparent' },
      { op: 'bilateral', radius: 3 },
      { op: 'sobel' },
      { op: 'sharpen' },
      { op: 'adaptiveThreshold', radius: 3 },
      { op: 'resize', width: 60 },
      { op: 'rotate', degrees: 3, crop: true },
    ]) {
      const farPart = (pixels) =>
        kiln.fromPixels(pixels).apply([step]).keep().crop({ x: 30, width: 30, height: 7 }).pixels();
      expect(await farPart(spoilt), step.op).toEqual(await farPart(source));
    }
  });
});

test('the CPU ranks exactly, at any size, radius, depth and border', async () => {
  const kiln = await engineFor('cpu');
  await checkProperty(
    fc.tuple(
      fc.constantFrom('median', 'erode', 'dilate'),
      upTo(60),
      upTo(60),
      upTo(9),
      fc.constantFrom(...FORMATS),
      fc.constantFrom(...BORDERS),
      fc.boolean(),
    ),
    ([op, width, height, radius, format, border, translucent]) =>
      expectStep(kiln, noise(width, height, { format, translucent }), { op, radius, border }),
    30,
  );
});

test('the shaders that fill workgroup memory fit the default limits', async () => {
  for (const step of [
    { op: 'median', radius: 5 },
    { op: 'resize', width: 20 },
  ])
    await expectStep(await plainEngine(), noise(40, 9), step);
});

test.each([3, 5, 7, 9, 11, 13])('a network of side %i gives the median of each window', (side) => {
  const { lines, comparators, medians } = medianNetwork(side, 8);
  const random = seededRandom(side);
  for (let trial = 0; trial < 20; trial++) {
    const inputs = Array.from({ length: lines * side }, random);
    const wires = [...inputs];
    for (const { a, b, low, high } of comparators) {
      if (low !== undefined) wires[low] = Math.min(wires[a], wires[b]);
      if (high !== undefined) wires[high] = Math.max(wires[a], wires[b]);
    }
    const expected = medians.map(
      (_, i) => inputs.slice(i * side, (i + side) * side).sort((a, b) => a - b)[(side * side) >> 1],
    );
    expect(medians.map((wire) => wires[wire])).toEqual(expected);
  }
});

test.each([
  [{ op: 'median', radius: 501 }, /radius must be a whole number from 0 to 500/],
  [{ op: 'erode', radius: 1.5 }, /radius must be a whole number/],
  [{ op: 'bilateral', radius: 3, sigmaColor: 75 }, /sigmaColor must be/],
  [{ op: 'bilateral', radius: 3, sigmaSpace: 0 }, /sigmaSpace must be/],
  [{ op: 'adaptiveThreshold', radius: 3, offset: 5 }, /offset must be a number from -1 to 1/],
])('refuses %j', async (step, message) => {
  const image = (await engineFor('cpu')).fromPixels(noise(3, 3));
  await expectKilnError(() => image.apply([step]), 'invalid-parameter', message);
});

test.each([3, 4, 5, 8, 12, 13])('the GPU finds the median of bytes at a radius of %i', async (radius) => {
  const kiln = await engineFor('gpu');
  const border = BORDERS[radius % 4];
  for (const source of [noise(70, 67, { translucent: radius < 5 }), noiseOfChannels(1, 37, 9)]) {
    expect(await mismatchOf(kiln, 'median', { radius, border }, source)).toBeUndefined();
  }
});
