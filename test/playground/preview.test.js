import { createEngine } from 'kiln-gpu';
import sharp from 'sharp';
import { afterAll, expect, test } from 'vitest';
import { Preview } from '../../playground/src/model/preview.ts';
import { landscape } from '../../src/samples/landscape.ts';

const kiln = await createEngine({ backend: 'cpu', profile: true });
afterAll(() => kiln.dispose());

const PHOTO = kiln.fromPixels(await kiln.fromPixels(landscape(900, 600)).resize(1800).pixels());
const BADGE = PHOTO.crop({ width: 600, height: 480 }).invert();
const SCALE = 0.25;

/** In levels, over white, once sharp has fitted both to a screen. */
async function meanDifference(full, copy) {
  const size = { width: Math.round(full.width * SCALE), height: Math.round(full.height * SCALE), fit: 'fill' };
  const onScreen = async (image) => {
    const { width, height, data } = await image.pixels({ format: 'u8' });
    const raw = { width, height, channels: 4 };
    return sharp(data, { raw }).resize(size).flatten({ background: 'white' }).raw().toBuffer();
  };
  const [one, other] = [await onScreen(full), await onScreen(copy)];
  return one.reduce((sum, level, i) => sum + Math.abs(level - other[i]), 0) / one.length;
}

test.each(
  [
    [[{ op: 'tone', shadows: 0.8 }, { op: 'clarity', amount: 0.6 }, { op: 'vignette' }]],
    [
      [
        { op: 'sharpen', amount: 2 },
        { op: 'gaussianBlur', radius: 24 },
        { op: 'boxBlur', radius: 20 },
      ],
    ],
    [
      [
        { op: 'crop', x: 601, y: 203, width: 1199, height: 997 },
        { op: 'pad', all: 80, background: 'red' },
      ],
    ],
    [
      [
        { op: 'rotate', degrees: 90 },
        { op: 'roundCorners', radius: 200 },
        { op: 'dropShadow', blur: 20, y: 40 },
      ],
    ],
    [
      [
        { op: 'composite', image: BADGE, x: 400, margin: 80 },
        { op: 'mix', image: PHOTO.flip('horizontal'), amount: 0.3 },
      ],
    ],
    [
      [
        { op: 'resize', width: 900, height: 900, fit: 'contain' },
        { op: 'composite', image: BADGE, scale: 0.5 },
      ],
    ],
    [
      [
        {
          op: 'rectify',
          corners: [
            [100, 80],
            [1700, 200],
            [1600, 1100],
            [40, 1000],
          ],
        },
      ],
    ],
    [[{ op: 'underMask', radial: [0.5, 0.5, 0.4, 0.4], steps: [{ op: 'gaussianBlur', sigma: 16 }, { op: 'invert' }] }]],
    [
      [
        { op: 'median', radius: 1 },
        { op: 'brightness', amount: 1.5 },
      ],
    ],
  ].map(([steps]) => [steps.map(({ op }) => op).join(', '), steps]),
)('a reduced copy looks like the full size: %s', async (_, steps) => {
  const [full, copy] = [PHOTO.apply(steps), new Preview(kiln).of(PHOTO, steps, SCALE)];
  expect(copy.width).toBeGreaterThan(0.99 * SCALE * full.width);
  expect(copy.width).toBeLessThan(1.5 * SCALE * full.width);
  expect(await meanDifference(full, copy)).toBeLessThan(1);
});

test('the full size is kept for a close look, a small picture, and steps that do not scale', () => {
  const preview = new Preview(kiln);
  const invert = { op: 'invert' };
  expect(preview.of(PHOTO, [invert], 0.6)).toBeUndefined();
  expect(preview.of(PHOTO, [{ op: 'resize', width: 200 }], 1)).toBeUndefined();
  expect(preview.of(BADGE, [invert], SCALE)).toBeUndefined();
  expect(preview.of(PHOTO, [invert, { op: 'median', radius: 1 }], SCALE)).toBeUndefined();
  expect(preview.of(PHOTO, [{ op: 'canny' }, { op: 'gamma', gamma: 2 }], SCALE)).toBeUndefined();
  expect(preview.of(PHOTO, [{ op: 'equalize' }], SCALE)).toBeUndefined();
  expect(preview.of(PHOTO, [{ op: 'boxBlur', radius: 2 }], SCALE)).toBeUndefined();
});

test('a change runs neither the reduction nor a full-size step before it again', async () => {
  const preview = new Preview(kiln);
  for (const amount of [1.2, 1.3]) {
    const steps = [
      { op: 'median', radius: 1 },
      { op: 'composite', image: BADGE },
      { op: 'saturate', amount },
    ];
    await preview.of(PHOTO, steps, SCALE).pixels();
  }
  const names = kiln.lastProfile.passes.map(({ name }) => name).join();
  expect(names).toMatch(/saturate/);
  expect(names).not.toMatch(/median|resize/);
});
