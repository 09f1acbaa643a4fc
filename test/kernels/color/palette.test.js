import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { countCells, indexPixels, Palette, sumClusters } from '../../../src/kernels/color/palette/palette.ts';
import { landscape } from '../../../src/samples/landscape.ts';
import { cellOf, colorsOf, nearestOf, pointOf, psnrOf } from '../../reference/palette.js';
import { describeBackends, engineFor, hardwareEngine, withEngine } from '../../support/engines.js';
import { checkProperty, expectKilnError } from '../../support/expectations.js';
import { AWKWARD_SIZES, flat, noise, paint } from '../../support/images.js';

const rgbaOf = (file) => sharp(file).toColourspace('srgb').ensureAlpha().raw().toBuffer();
const countColors = (data) => new Set(new Uint32Array(new Uint8Array(data).buffer)).size;

async function computed({ session }, node, Type, length) {
  const result = new Type(length);
  await session.request('test', () => ({ targets: [{ node, into: new Uint8Array(result.buffer) }], finish() {} }));
  return result;
}

async function checkPasses(kiln, [width, height], solid, count) {
  const source = noise(width, height, { translucent: true, seed: count });
  const { node } = kiln.fromPixels(source);
  const choices = noise(count, 1, { translucent: !solid }).data.map((it, i) => (i % 4 === 3 ? it || 9 : it));
  const palette = new Palette(new Int32Array(choices.buffer), solid);
  const entries = colorsOf({ data: new Uint8Array(palette.colors.buffer) }).map((it) => pointOf(it, solid));
  const points = colorsOf(source).map((it) => pointOf(it, solid));
  const nearest = points.map((point) => (point ? nearestOf(point, entries) : entries.length));
  expect([...(await computed(kiln, indexPixels(node, palette, 0), Uint8Array, points.length))]).toEqual(nearest);

  const [sums, cells] = [new Int32Array(5 * entries.length), new Uint32Array(solid ? 2 ** 18 : 3 * 2 ** 17)];
  for (const [i, point] of points.entries()) {
    if (!point) continue;
    cells[cellOf(point)]++;
    for (let field = 0; field < 5; field++)
      sums[5 * nearest[i] + field] += field < 4 ? point[field] - entries[nearest[i]][field] : 1;
  }
  expect(await computed(kiln, sumClusters(node, palette), Int32Array, sums.length)).toEqual(sums);
  expect(
    Buffer.compare(
      Buffer.from((await computed(kiln, countCells(node, solid), Uint32Array, cells.length)).buffer),
      Buffer.from(cells.buffer),
    ),
  ).toBe(0);
}

test("the quantiser's passes, in the form that a card runs", async () =>
  checkPasses(await hardwareEngine(), [263, 11], false, 40));

test("the quantiser's passes, in tiles", () =>
  withEngine({ backend: 'gpu', memoryBudget: 4 * 2 ** 20 }, async (kiln) => {
    const source = paint(1100, 900, (x, y) => [x / 1100, y / 900, 0.5, 1]);
    const files = await Promise.all(
      [kiln, await engineFor('cpu')].map((it) => it.fromPixels(source).encode('png', { colors: 6, dither: 1 })),
    );
    expect(files[0]).toEqual(files[1]);
    expect(psnrOf(await rgbaOf(files[0]), source.data)).toBeGreaterThan(16);
  }));

describeBackends('the quantiser', (kiln) => {
  test.each([true, false])('counts, sums and indexes as the reference does, where solid is %s', async (solid) => {
    for (const [i, size] of AWKWARD_SIZES.entries()) await checkPasses(kiln, size, solid, [1, 2, 17, 255, 100][i]);
  });

  test("a palette PNG has no more colours than asked for, and a PSNR within a quarter of a decibel of libimagequant's", async () => {
    const source = landscape(160, 120);
    for (const colors of [16, 256]) {
      const ours = await rgbaOf(await kiln.fromPixels(source).encode('png', { colors }));
      const theirs = await sharp(source.data, { raw: { ...source, channels: 4 } })
        .png({ colors, dither: 0 })
        .toBuffer();
      expect(countColors(ours)).toBeLessThanOrEqual(colors);
      expect(psnrOf(ours, source.data)).toBeGreaterThan(psnrOf(await rgbaOf(theirs), source.data) - 0.25);
    }
  });

  test('clear pixels stay clear, solid ones solid, and those between come near', async () => {
    const source = paint(96, 64, (x, y) => [
      x / 96,
      0.3,
      y / 64,
      Math.min(1, Math.max(0, 2 - Math.hypot(x - 48, y - 32) / 16)),
    ]);
    const shown = await rgbaOf(await kiln.fromPixels(source).encode('png', { colors: 64 }));
    const alphas = colorsOf(source).map(([, , , alpha], i) => [alpha, shown[4 * i + 3]]);
    expect(
      alphas.filter(([wanted, got]) => (wanted % 255 === 0 ? got !== wanted : Math.abs(got - wanted) > 24)),
    ).toEqual([]);
    expect(countColors(shown)).toBeLessThanOrEqual(64);
    expect(psnrOf(shown, source.data)).toBeGreaterThan(32);
  });

  test('dithering brings the mean of each block near to the true colour, in proportion', async () => {
    const ramp = paint(256, 8, (x) => [x / 255, x / 255, 0.2, 1]);
    async function blockError(dither) {
      const shown = await rgbaOf(await kiln.fromPixels(ramp).encode('png', { colors: 4, dither }));
      // The ends lie outside the palette's range.
      const errors = Array.from({ length: 22 }, (_, block) => {
        const at = (i) => 4 * ((i >> 3) * 256 + 40 + 8 * block + (i & 7));
        return Math.abs(
          Array.from({ length: 64 }, (_, i) => shown[at(i)] - ramp.data[at(i)]).reduce((a, b) => a + b) / 64,
        );
      });
      return Math.max(...errors);
    }
    expect([await blockError(1), await blockError(0.5), await blockError(0)].map((it) => Math.round(it / 14))).toEqual([
      0, 1, 2,
    ]);
  });

  test('dithering leaves no bright specks in a dark colour that the palette cannot mix', async () => {
    const bands = [
      [35, 8, 5],
      [80, 25, 10],
      [150, 70, 30],
      [250, 245, 240],
    ];
    const source = paint(256, 32, (x, y) =>
      [...(x < 8 && y < 8 ? [35, 25, 15] : bands[x >> 6]), 255].map((it) => it / 255),
    );
    const shown = await rgbaOf(await kiln.fromPixels(source).encode('png', { colors: 4, dither: 1 }));
    const reds = Array.from({ length: 64 }, (_, i) => shown[4 * ((i >> 3) * 256 + (i & 7))]);
    expect(new Set(reds)).toEqual(new Set([35, 80]));
  });

  test('mainColors gives flat colours exactly, with their shares of what is visible', async () => {
    const bands = [
      [228, 0, 43, 255],
      [228, 0, 43, 255],
      [228, 0, 43, 255],
      [1, 33, 105, 200],
      [9, 255, 9, 20],
    ];
    const image = kiln.fromPixels(paint(50, 7, (x) => bands[Math.floor(x / 10)].map((it) => it / 255)));
    expect(await image.mainColors()).toEqual([
      { color: '#e4002b', share: 0.75 },
      { color: '#012169', share: 0.25 },
    ]);
    expect(await image.mainColors({ count: 1 })).toEqual([{ color: '#ab083b', share: 1 }]);
    expect(await image.convert({ format: 'f32', colorSpace: 'rec2020' }).mainColors()).toEqual(
      await image.mainColors(),
    );
    expect(await kiln.fromPixels(flat(3, 3, [9, 9, 9, 0])).mainColors()).toEqual([]);
    await expectKilnError(() => image.mainColors({ count: 0 }), 'invalid-parameter', 'count');
  });
});

describe('a PNG of few colours', async () => {
  const kiln = await engineFor('cpu');
  const pictureOf = (width, height, colors, seed) => {
    const picks = noise(width, height, { seed }).data;
    return paint(width, height, (x, y) => colors[picks[4 * (y * width + x)] % colors.length].map((it) => it / 255));
  };
  const grays = (...levels) => levels.map((it) => [it, it, it, 255]);

  test.each([
    ['black and white', grays(0, 255), [1, 0]],
    ['four even greys', grays(0, 85, 170, 255), [2, 0]],
    ['three odd greys', grays(1, 2, 3), [2, 3]],
    ['100 greys', grays(...Array(100).keys()), [8, 0]],
    ['16 colours', colorsOf(noise(16, 1, { translucent: true })), [4, 3]],
    ['256 colours', colorsOf(noise(256, 1)), [8, 3]],
  ])('with %s has the bits and the colour type %j', async (_, colors, layout) => {
    const file = await kiln.fromPixels(pictureOf(200, 100, colors, 5)).encode('png');
    expect([file[24], file[25]]).toEqual(layout);
  });

  test('is exact at any size, interlaced or not', () => {
    const side = fc.integer({ min: 1, max: 90 });
    return checkProperty(
      fc.tuple(side, side, fc.constantFrom(1, 2, 3, 5, 16, 17, 256), fc.boolean(), fc.boolean()),
      async ([width, height, count, translucent, progressive]) => {
        const source = pictureOf(width, height, colorsOf(noise(count, 1, { translucent })), count);
        expect(await rgbaOf(await kiln.fromPixels(source).encode('png', { progressive }))).toEqual(
          Buffer.from(source.data.buffer),
        );
      },
      60,
    );
  });
});
