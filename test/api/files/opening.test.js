import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { temporaryFolder } from '../../support/cli.js';
import { checkProperty } from '../../support/expectations.js';
import { flat, paint, seededRandom } from '../../support/images.js';
import { be16, be32, exifWithThumbnail, png, profileChunk, tiff } from './builders.js';
import { kiln, largestGap, opened, sharpOf } from './support.js';

const gradient = (width, height) => paint(width, height, (x, y) => [x / width, y / height, 0.5, 1]);

function randomRows(channels, depth) {
  const random = seededRandom(depth);
  const pixel = () => Array.from({ length: channels }, () => Math.floor(random() * 2 ** depth));
  return Array.from({ length: 9 }, () => Array.from({ length: 11 }, pixel));
}

describe.each([false, true])('PNG, interlaced: %s', (interlaced) => {
  const types = [
    ...[1, 2, 4, 8, 16].map((depth) => [0, 1, depth]),
    ...[8, 16].flatMap((depth) => [
      [2, 3, depth],
      [4, 2, depth],
      [6, 4, depth],
    ]),
  ];

  test.each(types)('colour type %i, %i channels of %i bits', async (colorType, channels, depth) => {
    const rows = randomRows(channels, depth);
    const [key, hasKey] = [rows[0][0], channels % 2 === 1];
    const chunks = { gAMA: be32(100000), ...(hasKey && { tRNS: be16(...key) }) };
    const full = depth === 16 ? 65535 : 255;
    const pixels = rows.flat().map((pixel) => {
      const values = pixel.map((value) => (value * full) / (2 ** depth - 1));
      const alpha = hasKey ? full * Number(pixel.join() !== key.join()) : values.pop();
      return [values[0], values[1] ?? values[0], values[2] ?? values[0], alpha];
    });
    const format = depth === 16 ? 'u16' : 'u8';
    const file = png(rows, { colorType, depth, interlaced, chunks });
    expect(await opened(file)).toEqual({ width: 11, height: 9, format, pixels });
  });

  test.each([1, 2, 4, 8])('a palette of %i bits, with transparency', async (depth) => {
    const rows = randomRows(1, depth);
    const palette = Array.from({ length: 2 ** depth }, (_, i) => [i, 255 - i, (7 * i) % 256]);
    const file = png(rows, { colorType: 3, depth, interlaced, chunks: { PLTE: palette.flat(), tRNS: [77] } });
    expect((await opened(file)).pixels).toEqual(rows.flat().map(([i]) => [...palette[i], i === 0 ? 77 : 255]));
  });
});

// The stored rows are 1 2 3 and 4 5 6.
test.each([
  [1, 3, '123456'],
  [2, 3, '321654'],
  [3, 3, '654321'],
  [4, 3, '456123'],
  [5, 2, '142536'],
  [6, 2, '415263'],
  [7, 2, '635241'],
  [8, 2, '362514'],
])('orientation %i is turned upright', async (orientation, width, order) => {
  const rows = [1, 4].map((first) => [[first], [first + 1], [first + 2]]);
  const image = await opened(
    png(rows, { colorType: 0, depth: 8, chunks: { eXIf: exifWithThumbnail(orientation, []) } }),
  );
  expect([image.width, image.pixels.map(([red]) => red).join('')]).toEqual([width, order]);
});

describe('colour', () => {
  const encoded = (light) => (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);

  test.each([
    ['RGB', 8, 6],
    ['RGB', 16, 6],
    ['GRAY', 8, 4],
    ['GRAY', 16, 4],
    ['GRAY', 16, 0],
  ])('an embedded %s profile is converted to sRGB at %i bits, colour type %i', async (space, depth, colorType) => {
    const full = 2 ** depth - 1;
    const color = space === 'RGB' ? [0.2, 0.4, 0.8] : [0.2];
    const alpha = colorType === 0 ? [] : [0.6];
    const rows = [[[...color, ...alpha].map((value) => Math.round(value * full))]];
    const { pixels } = await opened(png(rows, { colorType, depth, chunks: profileChunk(space) }));
    const wanted = [...[0, 1, 2].map((i) => encoded(color[i] ?? color[0])), alpha[0] ?? 1].map((it) => it * full);
    expect(largestGap(pixels[0], wanted)).toBeLessThanOrEqual(depth === 8 ? 1 : 64);
    if (space === 'GRAY') expect(new Set(pixels[0].slice(0, 3)).size).toBe(1);
  });

  test('CMYK becomes sRGB: bare paper is white, and cyan ink is cyan', async () => {
    const [paper, cyan] = (await opened(tiff(2, 1, Uint8Array.of(0, 0, 0, 0, 255, 0, 0, 0), { photometric: 5 })))
      .pixels;
    expect(largestGap(paper, [255, 255, 255, 255])).toBeLessThanOrEqual(2);
    expect(largestGap(cyan, [0, 165, 230, 255])).toBeLessThanOrEqual(15);
  });

  test('a CMYK JPEG, which stores its inks inverted, has the colours of a TIFF', async () => {
    const inks = tiff(1, 1, Uint8Array.of(30, 140, 200, 20), { photometric: 5 });
    const jpeg = await sharp(inks).pipelineColourspace('cmyk').toColourspace('cmyk').jpeg({ quality: 100 }).toBuffer();
    expect((await sharp(jpeg).metadata()).space).toBe('cmyk');
    expect(largestGap((await opened(jpeg)).pixels[0], (await opened(inks)).pixels[0])).toBeLessThanOrEqual(2);
  });

  test('a JPEG in Display P3 gives back the sRGB that it was made from', async () => {
    const color = [180, 120, 90, 255];
    const file = await sharpOf(flat(8, 8, color))
      .withIccProfile('p3')
      .jpeg({ quality: 100 })
      .toBuffer();
    expect(largestGap((await opened(file)).pixels[0], color)).toBeLessThanOrEqual(2);
  });
});

test('a TIFF of 16 bits opens as u16, and one of floats as f32', async () => {
  expect(await opened(tiff(2, 1, Uint16Array.of(1, 65534), { photometric: 1 }))).toMatchObject({
    format: 'u16',
    pixels: [1, 65534].map((value) => [value, value, value, 65535]),
  });
  const floats = (values, photometric) => tiff(1, 1, Float32Array.from(values), { photometric, sampleFormat: 3 });
  expect(await opened(floats([0.25], 1))).toMatchObject({ format: 'f32', pixels: [[0.25, 0.25, 0.25, 1]] });
  expect(await opened(floats([0.25, -1, 3], 2))).toMatchObject({ format: 'f32', pixels: [[0.25, -1, 3, 1]] });
});

test.each([10, 12])('an AVIF of %i bits reaches full white and full alpha', async (bitdepth) => {
  const white = sharpOf(flat(1, 1, [255, 255, 255, 255], 'u16')).toColourspace('rgb16');
  const file = await white.avif({ bitdepth, lossless: true }).toBuffer();
  expect(await opened(file)).toMatchObject({ format: 'u16', pixels: [[65535, 65535, 65535, 65535]] });
});

test.each(['lab', 'labs'])('a TIFF in %s is converted to sRGB', async (space) => {
  const orange = flat(1, 1, [255, 128, 0, 255]);
  const file = await sharpOf(orange).removeAlpha().toColourspace(space).tiff({ compression: 'lzw' }).toBuffer();
  const { data } = await (await kiln.open(file)).pixels({ format: 'u8' });
  expect(largestGap(data, orange.data)).toBeLessThanOrEqual(1);
});

test('a progressive JPEG has the pixels of a baseline one', async () => {
  const encode = (progressive) => sharpOf(gradient(33, 17)).jpeg({ progressive }).toBuffer();
  expect(await opened(await encode(true))).toEqual(await opened(await encode(false)));
});

test('the content decides the format, from a path, bytes or a Blob', async () => {
  const file = png([[[1, 2, 3]]], { colorType: 2, depth: 8 });
  const path = join(temporaryFolder(), 'really a png.jpg');
  writeFileSync(path, file);
  for (const source of [path, file, new Uint8Array(file).buffer, new Blob([file], { type: 'image/gif' })]) {
    expect((await opened(source)).pixels).toEqual([[1, 2, 3, 255]]);
  }
});

describe('shrinkTo', () => {
  const source = () => sharpOf(gradient(360, 180));

  test.each([
    ['jpeg', { width: 10 }, [40, 20]],
    ['jpeg', { width: 41 }, [72, 36]],
    ['jpeg', { width: 10, height: 60 }, [120, 60]],
    ['jpeg', { height: 61 }, [360, 180]],
    ['jpeg', { width: 1000 }, [360, 180]],
    ['jpeg', {}, [360, 180]],
    ['webp', { width: 40 }, [40, 20]],
    ['png', { width: 40 }, [360, 180]],
  ])('%s for %o', async (format, shrinkTo, size) => {
    const image = await kiln.open(await source()[format]({ quality: 100, palette: false }).toBuffer(), { shrinkTo });
    expect([image.width, image.height]).toEqual(size);
    expect(largestGap((await image.pixels()).data, gradient(...size).data)).toBeLessThanOrEqual(14);
  });

  test('leaves a resize to that size with the sides that it has on the whole picture', () => {
    const side = fc.integer({ min: 30, max: 700 });
    const shapes = fc.tuple(side, side, fc.integer({ min: 1, max: 120 }), fc.constantFrom('width', 'height', 'both'));
    async function check([width, height, needed, which]) {
      const file = await sharpOf(flat(width, height, [9, 9, 9, 255]))
        .jpeg()
        .toBuffer();
      const shrinkTo = which === 'both' ? { width: needed, height: needed } : { [which]: needed };
      const [small, whole] = await Promise.all([{ shrinkTo }, {}].map((options) => kiln.open(file, options)));
      const [got, wanted] = [small, whole].map((it) => it.resize({ ...shrinkTo, fit: 'inside' }));
      expect([got.width, got.height]).toEqual([wanted.width, wanted.height]);
    }
    return check([500, 399, 100, 'width']).then(() => checkProperty(shapes, check, 60));
  });

  test('is the size once the picture is upright', async () => {
    const file = await source().withMetadata({ orientation: 6 }).jpeg().toBuffer();
    expect(await sharp(file).metadata()).toMatchObject({ width: 360, orientation: 6 });
    expect(await kiln.open(file, { shrinkTo: { width: 36 } })).toMatchObject({ width: 36, height: 72 });
  });
});
