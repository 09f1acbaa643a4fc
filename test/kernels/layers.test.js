import fc from 'fast-check';
import { expect, test } from 'vitest';
import { areaOf, overlap } from '../../src/core/region.ts';
import { cellsOf } from '../../src/kernel-kit/fusion/cells.ts';
import { createEngine } from '../../src/node/index.ts';
import { clamped, fromPixels } from '../reference/image.js';
import { contrast, saturate } from '../reference/operations/color.js';
import { composite } from '../reference/operations/layers.js';
import { describeBackends, engineFor } from '../support/engines.js';
import { checkProperty, expectPixels } from '../support/expectations.js';
import { noise, noiseOfChannels, seededRandom } from '../support/images.js';

const SPRITE = noise(16, 16, { translucent: true });

function scattered(count, { width, height }) {
  const random = seededRandom(count);
  return Array.from({ length: count }, () => ({
    x: Math.floor(random() * width) - 8,
    y: Math.floor(random() * height) - 8,
  }));
}

/** Sprites at these places, between two steps on the whole image where `isMixed`. It must round only once. */
async function expectSprites(kiln, canvas, places, isMixed) {
  const [layer, forReference] = [kiln.fromPixels(SPRITE), fromPixels(SPRITE)];
  let [image, expected] = [kiln.fromPixels(canvas), fromPixels(canvas.rgba ?? canvas)];
  if (isMixed) [image, expected] = [image.saturate(0.5), saturate.reference(expected, { amount: 0.5 })];
  for (const place of places) {
    image = image.composite({ image: layer, ...place });
    expected = clamped(composite.reference(expected, { image: forReference, ...place }));
  }
  if (isMixed) [image, expected] = [image.contrast(0.9), contrast.reference(expected, { amount: 0.9 })];
  expect(image.explain().passes).toHaveLength(1);
  expectPixels(await image.pixels(), expected, { tolerance: 0.51 / 255 });
}

describeBackends('small layers', (kiln) => {
  test.each([false, true])(
    'that are scattered, stacked and over the edge are one pass (among other steps: %s)',
    async (isMixed) => {
      for (const canvas of [noise(301, 140, { translucent: true }), noiseOfChannels(3, 301, 140)]) {
        const stack = Array.from({ length: 14 }, (_, i) => ({ x: 50 + i, y: 40 }));
        await expectSprites(kiln, canvas, [...scattered(12, canvas), ...stack, { x: 900, y: 0 }], isMixed);
      }
    },
  );

  test('a blend with its own blur, repeated, plans passes in proportion', () => {
    let image = kiln.fromPixels(noise(8, 8));
    for (let round = 0; round < 100; round++) image = image.composite({ image: image.gaussianBlur(2), opacity: 0.5 });
    expect(image.explain().passes.length).toBeLessThan(220);
  });
});

test('small layers are right in GPU tiles', async () => {
  const kiln = await createEngine({ device: (await engineFor('gpu')).device, memoryBudget: 2 ** 18 });
  const canvas = noise(301, 240);
  await expectSprites(kiln, canvas, scattered(20, canvas), false);
  await kiln.dispose();
});

test('200 sprites are computed over little more than their own area', () => {
  const whole = { x: 0, y: 0, width: 2000, height: 2000 };
  const steps = scattered(200, whole).map((place) => ({ changes: { ...place, width: 16, height: 16 } }));
  const covered = cellsOf(whole, steps).reduce((total, { region }) => total + areaOf(region), 0);
  expect(covered).toBeLessThan(areaOf(whole) / 10);
});

test('cells never overlap, and each has all the steps that touch it', () => {
  const side = fc.nat(400);
  const region = fc.record({ x: side, y: side, width: side, height: side });
  return checkProperty(
    fc.tuple(region, fc.array(region, { maxLength: 12 })),
    async ([whole, changes]) => {
      const steps = changes.map((it) => ({ changes: it }));
      const cells = cellsOf(whole, steps);
      for (const cell of cells) {
        expect(cells.filter((other) => overlap(other.region, cell.region))).toEqual([cell]);
        expect(cell.steps).toEqual(steps.filter((step) => overlap(step.changes, cell.region)));
      }
      const shared = (a, b) =>
        ['x', 'y'].reduce((area, axis, i) => {
          const size = ['width', 'height'][i];
          return area * Math.max(0, Math.min(a[axis] + a[size], b[axis] + b[size]) - Math.max(a[axis], b[axis]));
        }, 1);
      for (const part of changes) {
        expect(cells.reduce((total, cell) => total + shared(cell.region, part), 0)).toBe(shared(whole, part));
      }
    },
    100,
  );
});
