import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { playGif } from '../../reference/animation.js';
import { firstDifference, framePixels, growingRow, openGif, randomGif } from '../../support/animations.js';
import { temporaryFolder } from '../../support/cli.js';
import { describeBackends, engineFor, withEngine } from '../../support/engines.js';
import { checkProperty, expectKilnError } from '../../support/expectations.js';
import { flat, noise, paint } from '../../support/images.js';

const SEED = fc.integer({ min: 0, max: 2 ** 30 });
const kiln = await engineFor('cpu');
const stills = (count) => Array.from({ length: count }, (_, seed) => kiln.fromPixels(noise(3, 2, { seed })));
const reopened = async (animation, ...args) => kiln.openAnimation(await animation.encode(...args));

/** An encoder is free to change the colour under an alpha of 0. */
const visible = (frame) => frame.map((value, i) => (frame[i | 3] === 0 ? 0 : value));

describeBackends('saving', (engine, backend) => {
  test('a GIF of few colours keeps its pixels, delays and repeats', () =>
    checkProperty(
      SEED,
      async (seed) => {
        const gif = randomGif(seed, { side: 15 });
        const original = await openGif(engine, gif);
        const copy = await reopened(original, 'gif');
        expect(firstDifference(await framePixels(copy), playGif(gif))).toBe(-1);
        expect([copy.delaysMs, copy.repeats]).toEqual([original.delaysMs, gif.repeats]);
      },
      backend === 'cpu' ? 60 : 4,
    ));
});

test.each([0, 1, 65534, Number.POSITIVE_INFINITY])(
  'a lossless WebP keeps its pixels, delays and %d repeats',
  async (repeats) => {
    const pictures = [1, 2, 3].map((seed) => noise(9, 5, { seed, translucent: true }));
    const frames = pictures.map((picture, i) => ({ image: kiln.fromPixels(picture), delayMs: 33 + i }));
    const copy = await reopened(kiln.fromFrames(frames, { repeats }), 'webp', { lossless: true });
    expect(copy).toMatchObject({ width: 9, height: 5, delaysMs: [33, 34, 35], repeats });
    expect((await framePixels(copy)).map(visible)).toEqual(pictures.map(({ data }) => visible(data)));
  },
);

test("an animated WebP plays, forwards and backwards, as sharp's own compositor has it", () =>
  checkProperty(
    fc.tuple(SEED, fc.boolean()),
    async ([seed, lossless]) => {
      const bytes = await (await openGif(kiln, randomGif(seed, { frameCount: 16 }))).encode('webp', { lossless });
      const expected = visible(await sharp(bytes, { animated: true }).ensureAlpha().raw().toBuffer());
      const animation = await kiln.openAnimation(bytes);
      for (const frames of [(await framePixels(animation.reverse())).reverse(), await framePixels(animation)]) {
        expect(firstDifference([frames.flatMap((frame) => [...visible(frame)])], [expected])).toBe(-1);
      }
    },
    10,
  ));

test('a translucent WebP patch is laid over the canvas', async () => {
  const images = [flat(2, 2, [200, 0, 0, 255]), flat(2, 2, [0, 100, 0, 51])].map((it) => kiln.fromPixels(it));
  const bytes = Buffer.from(await kiln.fromFrames(images).encode('webp', { lossless: true }));
  // The encoder never blends translucent pixels itself, so the flags that it wrote are cleared.
  for (const chunk of [bytes.indexOf('ANMF'), bytes.lastIndexOf('ANMF')]) bytes[chunk + 23] = 0;
  const [, second] = await framePixels(await kiln.openAnimation(bytes));
  expect([...second.subarray(0, 4)]).toEqual([160, 20, 0, 255]);
});

test('a WebP that is cut off gives its whole frames and a warning', async () => {
  const bytes = (await kiln.fromFrames(stills(3)).encode('webp')).subarray(0, -9);
  await withEngine({ backend: 'cpu', onWarning() {} }, async (quiet) => {
    const animation = await quiet.openAnimation(bytes);
    expect(await framePixels(animation)).toHaveLength(2);
    expect(animation.warnings).toEqual([expect.stringMatching('cut off')]);
  });
  await expectKilnError(() => kiln.openAnimation(bytes, { strict: true }), 'damaged-file', 'cut off');
});

test('a GIF keeps 255 neighbouring colours apart, however rare some are', async () => {
  const levelAt = (x, y) => (y === 0 ? x % 255 : 0) / 255;
  const pictures = [0, 1].map((t) => paint(400, 300, (x, y) => [levelAt(x + t, y), t / 255, 0, 1]));
  const copy = await reopened(kiln.fromFrames(pictures.map((picture) => kiln.fromPixels(picture))), 'gif');
  expect(
    firstDifference(
      await framePixels(copy),
      pictures.map(({ data }) => data),
    ),
  ).toBe(-1);
});

test('a GIF holds equal frames, the longest delay and the most repeats', async () => {
  const [image] = stills(1);
  const copy = await reopened(kiln.fromFrames([image, image, image], { delayMs: 655350 }), 'gif', { repeats: 65535 });
  expect(copy).toMatchObject({ delaysMs: [655350, 655350, 655350], repeats: 65535 });
});

test("a GIF's delays add up to the right time, and none falls to where players ignore it", async () => {
  const delaysOf = async (delayMs) => (await reopened(kiln.fromFrames(stills(3), { delayMs }), 'gif')).delaysMs;
  expect(await delaysOf(1000 / 30)).toEqual([30, 40, 30]);
  expect(await delaysOf(12)).toEqual([20, 20, 20]);
});

test("a GIF's pixel is there from half its alpha up", async () => {
  const image = kiln.fromPixels(paint(2, 1, (x) => [1, 0, 0, (127 + x) / 255], 'u16'));
  const [frame] = await framePixels(await reopened(kiln.fromFrames([image]), 'gif'));
  expect([...frame]).toEqual([0, 0, 0, 0, 255, 0, 0, 255]);
});

test('save takes the format from the name, and writes nothing where it fails', async () => {
  const folder = temporaryFolder();
  const animation = kiln.fromFrames(stills(5));
  await animation.save(join(folder, 'a.GIF'));
  expect(readFileSync(join(folder, 'a.GIF'), 'latin1')).toMatch(/^GIF89a/);
  await expectKilnError(() => animation.save(join(folder, 'a.GIF'), { overwrite: false }), 'file-exists');
  await expectKilnError(() => animation.save(join(folder, 'b.png')), 'unsupported-format', /\.gif or \.webp/);
  await expectKilnError(() => animation.save(join(folder, 'c.gif'), { signal: AbortSignal.abort() }), 'aborted');
  const failing = animation.map((image, index) => image.saturate(index === 3 ? 'much' : 1));
  await expectKilnError(() => failing.save(join(folder, 'd.webp')), 'invalid-parameter', 'saturate');
  expect(readdirSync(folder)).toEqual(['a.GIF']);
});

test('more than the WebP encoder can take is refused', async () => {
  await withEngine({ backend: 'cpu', maxPixels: 99 }, async (small) => {
    const animation = await openGif(small, growingRow(10));
    await expectKilnError(
      () => animation.encode('webp'),
      'too-large',
      /10 frames of 10×1.*all frames at once.*maxPixels/,
    );
    expect((await reopened(animation.trim(1), 'webp')).frameCount).toBe(9);
    expect((await reopened(animation, 'gif')).frameCount).toBe(10);
  });
  const wide = kiln.fromFrames([kiln.fromPixels(flat(16384, 1, [0, 0, 0, 255]))]);
  await expectKilnError(() => wide.encode('webp'), 'too-large', '16383');
  await expectKilnError(
    () => kiln.fromFrames(stills(2), { delayMs: 70000 }).encode('webp'),
    'write-failed',
    '70000 ms',
  );
});
