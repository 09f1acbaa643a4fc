import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { FILE_FORMATS } from '../../../src/formats/file-formats.ts';
import { createEngine } from '../../../src/node/index.ts';
import { landscape } from '../../../src/samples/landscape.ts';
import { fromPixels } from '../../reference/image.js';
import { temporaryFolder } from '../../support/cli.js';
import { describeBackends } from '../../support/engines.js';
import { checkProperty, expectKilnError, expectPixels } from '../../support/expectations.js';
import { channelOf, flat, noise, paint } from '../../support/images.js';
import { be16, bytes, le32 } from './builders.js';
import { kiln, largestGap, opened, sharpOf, withWarnings } from './support.js';

/** Noise with 1 to 4 channels. */
function sample(width, height, channels, format) {
  const { data } = noise(width, height, { format, translucent: true });
  return kiln.fromPixels({ width, height, channels, data: data.subarray(0, width * height * channels) });
}

const reopened = async (image, format, options) => (await kiln.open(await image.encode(format, options))).pixels();

test.each([
  ['png', ['u8', 'u16'], [1, 2, 3, 4]],
  ['tiff', ['u8', 'u16'], [1, 2, 3, 4]],
  ['bmp', ['u8'], [1, 2, 3, 4]],
  ['ppm', ['u8', 'u16'], [1, 3]],
  ['pgm', ['u8', 'u16'], [1]],
  ['webp', ['u8'], [1, 2, 3, 4]],
  ['avif', ['u8'], [1, 2, 3, 4]],
])('%s gives back every value', async (format, depths, layouts) => {
  const side = fc.integer({ min: 1, max: 13 });
  for (const [depth, channels] of depths.flatMap((depth) => layouts.map((channels) => [depth, channels]))) {
    const holds = async ([width, height]) => {
      const image = sample(width, height, channels, depth);
      expect(await reopened(image, format, { lossless: true })).toEqual(await image.pixels());
    };
    await checkProperty(fc.tuple(side, side), holds, 3);
  }
});

test.each(['jpeg', 'webp', 'avif'])('lossy %s stays close, and a lower quality makes it smaller', async (format) => {
  const pixels = paint(48, 32, (x, y) => [x / 96, y / 64, 0.5, format === 'jpeg' ? 1 : 0.5 + x / 96]);
  const image = kiln.fromPixels(pixels);
  expect(largestGap((await reopened(image, format, { quality: 95 })).data, pixels.data)).toBeLessThanOrEqual(8);
  const [low, high] = await Promise.all([10, 95].map((quality) => image.encode(format, { quality })));
  expect(low.length).toBeLessThan(high.length);
});

test('GIF gives back a picture of few colours', async () => {
  const pixels = paint(6, 4, (x, y) => (x === y ? [0, 0, 0, 0] : [x % 2, y % 2, 1, 1]));
  expectPixels(await reopened(kiln.fromPixels(pixels), 'gif'), fromPixels(pixels), { weighted: true });
});

test('the extension picks the format, and missing folders are made', async () => {
  const folder = join(temporaryFolder(), 'new', 'folders');
  const image = sample(3, 2, 3, 'u8');
  for (const [extension, format] of [...FILE_FORMATS.map((it) => [it, it]), ['JPG', 'jpeg'], ['tif', 'tiff']]) {
    await image.save(join(folder, `a.${extension}`));
    expect(readFileSync(join(folder, `a.${extension}`))).toEqual(Buffer.from(await image.encode(format)));
  }
});

test('PPM, PGM and BMP have the bytes that other programs expect', async () => {
  const image = kiln.fromPixels({ width: 1, height: 1, channels: 3, data: Uint16Array.of(0xffff, 0x0102, 0) });
  expect(bytes(await image.encode('ppm'))).toEqual(bytes('P6\n1 1\n65535\n', be16(0xffff, 0x0102, 0)));
  expect(bytes(await image.encode('pgm'))).toEqual(bytes('P5\n1 1\n65535\n', be16(19746)));
  const header = le32(58, 0, 54, 40, 1, 1, 0x180001, 0, 4, 0, 0, 0, 0);
  expect(bytes(await image.encode('bmp'))).toEqual(bytes('BM', header, [0, 1, 255, 0]));
});

test.each(['jpeg', 'png'])('%s is progressive when asked', async (format) => {
  for (const progressive of [false, true]) {
    const file = await sample(9, 9, 3, 'u8').encode(format, { progressive });
    expect((await sharp(file).metadata()).isProgressive).toBe(progressive);
  }
});

test.each([1, 2, 3, 4])('a file of %i channels has as many after a blur', async (channels) => {
  for (const format of channels % 2 ? ['png', 'tiff', 'jpeg'] : ['png', 'tiff']) {
    const source = await kiln.open(await sample(9, 9, channels, 'u8').encode(format));
    expect((await sharp(await source.gaussianBlur(1).encode(format)).metadata()).channels).toBe(channels);
  }
});

test('a step that colours a grey image makes the file a colour one', async () => {
  expect((await sharp(await sample(3, 3, 1, 'u8').sepia(1).encode('png')).metadata()).channels).toBe(3);
});

describeBackends('what a format cannot hold', (engine) => {
  test('transparency is laid over white, or the background', async () => {
    const image = engine.fromPixels(flat(8, 8, [200, 0, 100, 51]));
    expect((await opened(await image.encode('ppm'))).pixels[0]).toEqual([244, 204, 224, 255]);
    const { pixels } = await opened(await image.encode('jpeg', { background: 'navy', quality: 100 }));
    expect(largestGap(pixels[0], [40, 0, 122, 255])).toBeLessThanOrEqual(2);
    expect((await opened(await image.encode('png', { background: 'navy' }))).pixels[0]).toEqual([200, 0, 100, 51]);
  });

  test('a grey image over a colour is grey no more', async () => {
    const clear = engine.fromPixels({ width: 1, height: 1, channels: 2, data: Uint8Array.of(9, 0) });
    const { pixels } = await opened(await clear.encode('jpeg', { background: 'red' }));
    expect(largestGap(pixels[0], [255, 0, 0, 255])).toBeLessThanOrEqual(2);
  });

  test('16 bits are rounded to 8, and floats are clamped to 16', async () => {
    const row = (data) => engine.fromPixels({ width: data.length, height: 1, channels: 1, data });
    expect(channelOf(await reopened(row(Uint16Array.of(128, 129, 65400)), 'bmp'), 0)).toEqual([0, 1, 254]);
    expect(channelOf(await reopened(row(Float32Array.of(-1, 0.25, 7)), 'png'), 0)).toEqual([0, 16384, 65535]);
  });
});

describe('options', () => {
  const photo = kiln.fromPixels(landscape(160, 120));

  test.each(['png', 'jpeg', 'webp', 'avif', 'tiff', 'gif'])('more effort makes a %s smaller', async (format) => {
    const settings = format === 'avif' ? { lossless: true } : {};
    const [quick, thorough] = await Promise.all([0, 8].map((effort) => photo.encode(format, { ...settings, effort })));
    expect(thorough.length).toBeLessThan(quick.length);
  });

  test("a JPEG at high effort is mozjpeg's", async () => {
    const theirs = await sharpOf(await photo.pixels())
      .removeAlpha()
      .jpeg({ mozjpeg: true })
      .toBuffer();
    expect(await photo.encode('jpeg', { effort: 10 })).toEqual(theirs);
  });

  test.each([
    [{ quality: 89 }, '4:2:0'],
    [{ quality: 90 }, '4:4:4'],
    [{ quality: 95, chromaSubsampling: '4:2:0' }, '4:2:0'],
    [{ chromaSubsampling: '4:4:4' }, '4:4:4'],
  ])('a JPEG with %j has chroma at %s', async (options, wanted) => {
    expect((await sharp(await photo.encode('jpeg', options)).metadata()).chromaSubsampling).toBe(wanted);
  });

  test.each([
    ['png', { quality: 50, dither: 1, background: 'red', progressive: true }, ['quality', 'dither', 'background']],
    ['jpeg', { colors: 16, effort: 3 }, ['colors']],
    [
      'webp',
      { progressive: true, chromaSubsampling: '4:4:4', keepMetadata: ['xmp', 'iptc'] },
      ['progressive', 'chromaSubsampling', "keepMetadata's iptc"],
    ],
    ['webp', { lossless: true, quality: 9, progressive: false }, ['quality']],
    ['gif', { lossless: true, copyright: 'a', keepMetadata: true }, ['copyright', 'keepMetadata', 'lossless']],
    ['ppm', { effort: 1, density: 72, lossless: true }, ['effort', 'density']],
  ])('%s names in a warning what it ignores of %j', async (format, options, names) => {
    const { warnings } = await withWarnings((own) => own.fromPixels(landscape(60, 40)).encode(format, options));
    expect(warnings.map((it) => it.split(' is ignored: ')[0])).toEqual(names);
  });

  test.each([
    { colors: 1 },
    { dither: 2 },
    { effort: 11 },
    { chromaSubsampling: '4:2:2' },
    { keepMetadata: ['gps'] },
    { density: { x: 72 } },
    { artist: 'a\0b' },
  ])('%j is refused', (options) =>
    expectKilnError(() => photo.encode('png', options), 'invalid-parameter', Object.keys(options)[0]),
  );

  test('a palette that is asked for before dispose is still written', async () => {
    const own = await createEngine({ backend: 'cpu' });
    const kept = own.fromPixels(landscape(60, 40)).invert().keep();
    const results = [kept.encode('gif'), kept.encode('png', { colors: 8 }), kept.mainColors()];
    kept.dispose();
    await own.dispose();
    expect((await Promise.all(results)).map(({ length }) => length > 1)).toEqual([true, true, true]);
  });
});
