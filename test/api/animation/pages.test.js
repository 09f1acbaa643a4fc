import sharp from 'sharp';
import { expect, test } from 'vitest';
import { expectKilnError } from '../../support/expectations.js';
import { noise } from '../../support/images.js';
import { tiffOfPages } from '../files/builders.js';
import { firstPixel, kiln, withWarnings } from '../files/support.js';

const page = (width, height, level, tags) => ({
  width,
  height,
  values: new Uint8Array(width * height).fill(level),
  photometric: 1,
  tags,
});
const FAX = { 282: { fraction: [204, 1] }, 283: { fraction: [98, 1] }, 296: 2 };
/** The second directory is a thumbnail. */
const DOCUMENT = tiffOfPages([
  page(4, 2, 10),
  page(1, 1, 99, { 254: 1 }),
  page(3, 5, 20, FAX),
  page(6, 2, 30, { 274: 6 }),
]);

async function summaryOf(animation) {
  const pages = [];
  for await (const { image } of animation.frames())
    pages.push([image.width, image.height, (await firstPixel(image))[0]]);
  return pages;
}

test('pages open as frames, each upright and of its own size', async () => {
  const document = await kiln.openAnimation(DOCUMENT);
  expect(await summaryOf(document)).toEqual([
    [4, 2, 10],
    [3, 5, 20],
    [2, 6, 30],
  ]);
  expect(document.reverse().map((image) => image.rotate(90))).toMatchObject({ width: 6, height: 2, frameCount: 3 });
});

test('open gives the first, and says so', async () => {
  const { result, warnings } = await withWarnings(async (own) => firstPixel(await own.open(DOCUMENT)));
  expect([result[0], warnings]).toEqual([10, ['the data has 3 pages, of which only the first is opened']]);
});

test('they are saved as pages, each with its own density', async () => {
  const file = await (await kiln.openAnimation(DOCUMENT))
    .map((image) => image.invert())
    .trim(1)
    .encode('tiff', { keepMetadata: true });
  expect(await sharp(file).metadata()).toMatchObject({ pages: 2, width: 3, height: 5, density: 204 });
  expect([...(await sharp(file, { page: 1 }).extractChannel(0).raw().toBuffer())]).toEqual(Array(12).fill(225));
  const second = (await (await kiln.openAnimation(file)).frame(1)).image;
  expect((await kiln.readInfo(await second.encode('png', { keepMetadata: true }))).density).toBeUndefined();
});

test('images of any size and format become pages where that is asked for', async () => {
  const pictures = [noise(5, 4), noise(2, 7, { format: 'u16', translucent: true }), noise(3, 3, { format: 'f32' })];
  const images = pictures.map((it) => kiln.fromPixels(it));
  await expectKilnError(() => kiln.fromFrames(images), 'invalid-parameter', 'frame 1 is 2×7');
  const again = await kiln.openAnimation(await kiln.fromFrames(images, { pages: true }).encode('tiff'));
  for await (const { image, index } of again.frames()) expect(await image.pixels()).toEqual(pictures[index]);
  await expectKilnError(() => again.encode('gif'), 'invalid-parameter', 'must be 5×4, but frame 1 is 2×7');
});

test('limits hold for all pages, and a damaged one is named', async () => {
  await expectKilnError(
    () => kiln.openAnimation(DOCUMENT, { maxTotalPixels: 34 }),
    'too-large',
    '3 pages with 35 pixels',
  );
  const document = await kiln.openAnimation(tiffOfPages([page(2, 2, 1), page(2, 2, 2, { 273: 9999 })]));
  expect((await document.frame(0)).image.width).toBe(2);
  await expectKilnError(() => document.frame(1), 'damaged-file', 'page 1 of the data');
});

test('directories that form a loop are read once', async () => {
  const file = tiffOfPages([page(2, 2, 1), page(2, 2, 2)]);
  file.set(file.subarray(4, 8), file.length - 4);
  expect((await kiln.openAnimation(file)).frameCount).toBe(2);
});

test.each([1, 2])('a document that is cut off after page %i is damaged, and partial opens that much', async (count) => {
  const whole = tiffOfPages([10, 20, 30].map((level) => page(4, 2, level)));
  const directoryBytes = (whole.length - whole.readUInt32LE(4)) / 3;
  const file = whole.subarray(0, whole.length - (3 - count) * directoryBytes + 20);
  for (const open of ['open', 'openAnimation'])
    await expectKilnError(() => kiln[open](file), 'damaged-file', `more pages than the ${count}`);
  expect(await withWarnings(async (own) => summaryOf(await own.openAnimation(file, { partial: true })))).toEqual({
    result: [
      [4, 2, 10],
      [4, 2, 20],
    ].slice(0, count),
    warnings: [expect.stringMatching('damaged or cut off')],
  });
});
