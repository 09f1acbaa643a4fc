// Any part of a result must come out the same however the work is cut up.

import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { createEngine } from '../../src/node/index.ts';
import { engineFor } from '../support/engines.js';
import { checkProperty } from '../support/expectations.js';
import { noise } from '../support/images.js';
import { expectStep, sameBytes } from '../support/spatial.js';

const TILTED = [
  [0.9, 0.3, -20],
  [-0.25, 1.1, 15],
  [0.0002, 0.0001, 1],
];

const stepsFor = (width) => [
  { op: 'resize', width: Math.round(width / 3.3) },
  { op: 'resize', width: width + 9, height: 30, filter: 'bicubic' },
  { op: 'resize', width: width - 7, filter: 'nearest' },
  { op: 'flip', axis: 'horizontal' },
  { op: 'pad', all: 33, border: 'wrap' },
  { op: 'pad', all: 33, border: 'mirror' },
  { op: 'pad', all: 33 },
  { op: 'rotate', degrees: 270 },
  { op: 'rotate', degrees: 33 },
  { op: 'warp', matrix: TILTED, border: 'wrap' },
  { op: 'warp', matrix: TILTED, border: 'mirror', filter: 'bicubic' },
  { op: 'median', radius: 1 },
  { op: 'median', radius: 2, border: 'transparent' },
  { op: 'median', radius: 7, border: 'wrap' },
  { op: 'erode', radius: 2, border: 'wrap' },
  { op: 'dilate', radius: 3, border: 'mirror' },
  { op: 'bilateral', radius: 1, sigmaColor: 1 },
  { op: 'sobel' },
  { op: 'sharpen' },
  { op: 'adaptiveThreshold', radius: 4 },
];

describe('on the CPU', async () => {
  const kiln = await engineFor('cpu');
  const large = kiln.fromPixels(noise(801, 613));
  const share = fc.double({ min: 0, max: 1, noNaN: true });

  // A crop computes only its own part of the step before it, in one small piece.
  test.each(stepsFor(801))('%j in many tiles matches its parts', async (step) => {
    const result = large.apply([step]);
    const whole = kiln.fromPixels(await result.pixels());
    await checkProperty(
      fc.tuple(share, share),
      async ([across, down]) => {
        const [x, y] = [Math.round(across * (result.width - 131)), Math.round(down * (result.height - 29))];
        const part = { x, y, width: 131, height: 29 };
        expect(sameBytes(await result.crop(part).pixels(), await whole.crop(part).pixels())).toBe(true);
      },
      8,
    );
  });
});

describe('on the GPU', async () => {
  const small = await createEngine({ backend: 'gpu', memoryBudget: 2 ** 16, profile: true });
  afterAll(() => small.dispose());
  const source = noise(131, 61);

  // Sharpen and adaptiveThreshold have no tile kernel of their own.
  const steps = stepsFor(131).filter(({ op }) => !['sharpen', 'adaptiveThreshold'].includes(op));

  test.each(steps)('%j in tiles matches its reference', (step) => expectStep(small, source, step));

  test.each([steps[0], { op: 'rotate', degrees: 33 }])('%j in tiles rounds as a whole run does', async (step) => {
    const engines = [small, await engineFor('gpu')];
    const [tiled, whole] = await Promise.all(engines.map((kiln) => kiln.fromPixels(source).apply([step]).pixels()));
    expect(sameBytes(tiled, whole)).toBe(true);
  });
});
