import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findLines } from '../../src/vision/index.ts';
import { describeBackends, engineFor, hardwareEngine } from '../support/engines.js';
import { checkProperty, expectKilnError } from '../support/expectations.js';
import { maskFrom, pixelsOf, randomMask } from '../support/masks.js';

const offsetFrom = ({ angle, distance }, x, y) =>
  x * Math.cos((angle * Math.PI) / 180) + y * Math.sin((angle * Math.PI) / 180) - distance;

function countNear({ width, bits }, line, reach) {
  return bits.reduce(
    (sum, bit, i) => sum + (bit && Math.abs(offsetFrom(line, i % width, Math.floor(i / width))) < reach),
    0,
  );
}

/** Fixed point may put a pixel that lies halfway between two lines on either. */
function expectVotes(mask, line) {
  expect(line.votes).toBeGreaterThanOrEqual(countNear(mask, line, 0.49));
  expect(line.votes).toBeLessThanOrEqual(countNear(mask, line, 0.51));
  for (const [x, y] of line.ends) {
    expect(offsetFrom(line, x, y)).toBeCloseTo(0, 6);
    expect(Math.min(x, y, mask.width - 1 - x, mask.height - 1 - y)).toBeCloseTo(-0.5, 6);
  }
}

async function expectDrawnLines(kiln, [width, height], drawn) {
  const specks = randomMask(width, height, 0.01, 5).bits;
  const isSet = (x, y) => specks[y * width + x] || drawn.some((line) => Math.abs(offsetFrom(line, x, y)) < 0.5);
  const mask = maskFrom(width, height, isSet);
  const lines = await findLines(kiln.fromPixels(pixelsOf(mask)));
  expect(lines.toSorted((a, b) => a.angle - b.angle)).toMatchObject(drawn);
  for (const line of lines) expectVotes(mask, line);
}

const CROSSING = [
  { angle: 0, distance: 17 },
  { angle: 38, distance: 90 },
  { angle: 90, distance: 0 },
  { angle: 179, distance: -100 },
];

describeBackends('findLines', (kiln) => {
  test('finds each drawn line once, among specks', () => expectDrawnLines(kiln, [131, 110], CROSSING));

  test('finds lines all along a wide image', async () => {
    const mask = maskFrom(4500, 20, (x) => x % 1100 === 3);
    const lines = await findLines(kiln.fromPixels(pixelsOf(mask)), { angles: 4 });
    const wanted = [4403, 3303, 2203, 1103, 3].map((distance) => ({ angle: 0, distance, votes: 20 }));
    expect(lines).toMatchObject(wanted);
  });

  test('counts the pixels on each line of a random mask, the most first', () => {
    const side = fc.integer({ min: 8, max: 70 });
    return checkProperty(
      fc.tuple(side, side, fc.constantFrom(0.2, 1), fc.nat()),
      async (args) => {
        const mask = randomMask(...args);
        const lines = await findLines(kiln.fromPixels(pixelsOf(mask)), { count: 5, angles: 36, minVotes: 2 });
        expect(lines.length).toBeGreaterThan(0);
        expect(lines).toEqual(lines.toSorted((a, b) => b.votes - a.votes));
        for (const line of lines) expectVotes(mask, line);
      },
      8,
    );
  });

  test('needs minVotes pixels, and finds nothing in an empty mask', async () => {
    const dash = kiln.fromPixels(pixelsOf(maskFrom(90, 9, (x, y) => y === 4 && x < 80)));
    expect(await findLines(dash, { minVotes: 80 })).toMatchObject([{ angle: 90, distance: 4, votes: 80 }]);
    expect(await findLines(dash, { minVotes: 81 })).toEqual([]);
    expect(await findLines(kiln.fromPixels(pixelsOf(maskFrom(9, 9, () => false))))).toEqual([]);
  });
});

test('findLines is right in the form that a card runs', async () =>
  expectDrawnLines(await hardwareEngine(), [131, 110], CROSSING));

test('findLines names bad input', async () => {
  const long = (await engineFor('cpu')).fromPixels(pixelsOf(maskFrom(20_000, 1, () => true)));
  await expectKilnError(() => findLines(long), 'too-large', 'at most 16384 pixels, got 20000×1');
  await expectKilnError(() => findLines(long, { angles: 0 }), 'invalid-parameter', 'angles must be');
});
