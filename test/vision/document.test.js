import { expect, test } from 'vitest';
import { findDocument, perspectiveMatrix, scanPage } from '../../src/vision/index.ts';
import { deskPhoto, worstCornerError } from '../support/desk/photos.js';
import { describeBackends, engineFor } from '../support/engines.js';
import { expectKilnError } from '../support/expectations.js';
import { channelOf, flat, noise, paint } from '../support/images.js';

const cpu = await engineFor('cpu');

// These are the first of the photos that bench/documents.mjs goes through, and nothing was tuned on them.
test('findDocument finds the pages in generated photos, and none where there are none', async () => {
  const wrong = [];
  for (let seed = 2000; seed < 2016; seed++) {
    for (const hasPage of [true, false]) {
      const { jpeg, corners } = await deskPhoto(seed, { hasPage });
      const found = await findDocument(await cpu.open(jpeg));
      if (hasPage ? !found || worstCornerError(found, corners) > 8 : found) wrong.push(seed);
    }
  }
  expect(wrong.length, `seeds ${wrong}`).toBeLessThanOrEqual(1);
});

const [WIDTH, HEIGHT] = [210, 297];

/** A page 1 wide at a distance of 2.2, tilted back by 35°, through a phone's usual lens. */
const CORNERS = [0, 1, 2, 3].map((i) => {
  const [x, y] = [i % 3 ? 0.5 : -0.5, ((i > 1 ? 0.5 : -0.5) * HEIGHT) / WIDTH];
  const depth = 2.2 - y * Math.sin(0.61);
  return [249.5 + (466 * x) / depth, 219.5 + (466 * y * Math.cos(0.61)) / depth];
});

/** Yellowish paper with a red picture and lines of ink. A hard shadow halves the light on its lower part. */
function photoOn(kiln) {
  const colorAt = (x, y) => {
    const isPicture = x > 50 && x < 160 && y > 30 && y < 110;
    const isInk = x > 30 && x < 180 && y > 130 && y < 270 && y % 12 < 3;
    const light = y + x / 3 > 230 ? 0.5 : 1;
    return [...(isPicture ? [0.6, 0.2, 0.15] : isInk ? [0.1, 0.1, 0.1] : [0.9, 0.86, 0.72]).map((it) => it * light), 1];
  };
  const own = [0, 1, 2, 3].map((i) => [(i % 3 ? WIDTH : 0) - 0.5, (i > 1 ? HEIGHT : 0) - 0.5]);
  const page = kiln.fromPixels(paint(WIDTH, HEIGHT, colorAt));
  return page.warp({ matrix: perspectiveMatrix(own, CORNERS), width: 500, height: 440 }).flatten('#203040');
}

const PHOTO = await photoOn(cpu).pixels();

describeBackends('documents', (kiln) => {
  test('the corners come in order, to within a pixel, in a joined request', async () => {
    const photo = kiln.fromPixels(PHOTO);
    const { corners } = await kiln.run({ corners: findDocument(photo), stats: photo.stats() });
    expect(corners.map(([x, y], i) => Math.hypot(x - CORNERS[i][0], y - CORNERS[i][1]) < 1)).toEqual(
      Array(4).fill(true),
    );
  });

  test('a scan has true proportions, white paper in light and shadow, and its picture and ink', async () => {
    const page = scanPage(kiln.fromPixels(PHOTO), CORNERS);
    expect(page.width / page.height).toBeCloseTo(WIDTH / HEIGHT, 2);
    const { width, height, data } = await page.pixels();
    const trimmed = (place, side, pixels) => Math.round((((place + 0.5) / side - 0.01) / 0.98) * (pixels - 1));
    const at = (x, y) => {
      const index = 4 * (trimmed(y, HEIGHT, height) * width + trimmed(x, WIDTH, width));
      return [...data.subarray(index, index + 3)];
    };
    for (const place of [
      [10, 10],
      [200, 100],
      [10, 285],
      [100, 247],
      [100, 139],
    ])
      expect(at(...place)).toEqual([255, 255, 255]);
    // The picture over the paper, between the black point of 0.15 and the white of 0.9.
    const picture = [0.6 / 0.9, 0.2 / 0.86, 0.15 / 0.72].map((it) => (255 * (it - 0.15)) / 0.75);
    expect(Math.max(...at(105, 70).map((level, i) => Math.abs(level - picture[i])))).toBeLessThan(8);
    expect(Math.max(...at(100, 145), ...at(100, 241))).toBeLessThan(100);
  });
});

test('grey has one value a pixel, and black and white only two levels', async () => {
  const [gray, plain] = await Promise.all(
    ['gray', 'black-and-white'].map((mode) => scanPage(cpu.fromPixels(PHOTO), CORNERS, { mode }).pixels()),
  );
  expect(channelOf(gray, 0)).toEqual(channelOf(gray, 2));
  expect(new Set(channelOf(gray, 0)).size).toBeGreaterThan(50);
  expect(new Set(channelOf(plain, 0))).toEqual(new Set([0, 255]));
});

test.each([
  ['in linear floats', (photo) => photo.convert({ format: 'f32', colorSpace: 'srgb-linear' }), 1],
  ['in grey', (photo) => photo.grayscale(), 1],
  ['in a large photo', (photo) => photo.resize({ scale: 5 }), 5],
  ['in a small photo', (photo) => photo.resize({ scale: 0.3 }), 0.3],
])('a page is found %s', async (_, change, scale) => {
  const found = await findDocument(change(cpu.fromPixels(PHOTO)));
  expect(
    worstCornerError(
      found,
      CORNERS.map((it) => it.map((place) => (place + 0.5) * scale - 0.5)),
    ),
  ).toBeLessThan(3 * scale);
});

test('there is no page in a pixel, a line, noise, plain white or NaN', async () => {
  const nan = paint(40, 30, () => Array(4).fill(Number.NaN), 'f32');
  for (const source of [
    noise(1, 1),
    noise(2000, 1),
    noise(300, 300, { translucent: true }),
    flat(40, 30, [255, 255, 255, 255]),
    nan,
  ]) {
    expect(await findDocument(cpu.fromPixels(source))).toBeNull();
  }
});

test('bad input is named', async () => {
  const photo = cpu.fromPixels(PHOTO);
  const inLine = [0, 1, 2, 3].map((i) => [10 * i, i < 3 ? 10 * i : 0]);
  const crossed = [0, 2, 1, 3].map((i) => CORNERS[i]);
  await expectKilnError(() => findDocument('photo.jpg'), 'invalid-parameter', 'photo must be an image');
  await expectKilnError(() => scanPage(photo, null), 'invalid-parameter', 'scanPage: corners must be four points');
  await expectKilnError(() => scanPage(photo, CORNERS, { mode: 'sepia' }), 'invalid-parameter', 'mode must be one of');
  for (const flatten of [(corners) => scanPage(photo, corners), (corners) => photo.rectify(corners)]) {
    await expectKilnError(() => flatten(inLine), 'invalid-parameter', 'no three are in a line');
    await expectKilnError(() => flatten(crossed), 'invalid-parameter', 'in order round a convex shape');
    await expectKilnError(() => flatten(CORNERS.map(([x, y]) => [1e5 * x, 1e5 * y])), 'too-large');
  }
});
