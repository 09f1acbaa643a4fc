import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { FILE_FORMATS } from '../../../src/formats/file-formats.ts';
import { fromPixels } from '../../reference/image.js';
import { runKiln, temporaryFolder } from '../../support/cli.js';
import { describeBackends } from '../../support/engines.js';
import { checkProperty, expectPixels } from '../../support/expectations.js';
import { channelOf, flat, noise, paint } from '../../support/images.js';
import { be16, bytes, exifWithThumbnail, le32, png } from './builders.js';
import { kiln, largestGap, opened, sharpOf } from './support.js';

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

describe('metadata', async () => {
  const xmp = '<x:xmpmeta xmlns:x="adobe:ns:meta/"><a tiff:Orientation="6">Lake</a></x:xmpmeta>';
  const photo = await sharpOf(flat(24, 16, [180, 120, 90, 255]))
    .withMetadata({ orientation: 6, density: 300, icc: 'p3' })
    .withExifMerge({ IFD0: { Copyright: 'The owner' }, IFD3: { GPSMapDatum: 'WGS-84' } })
    .withXmp(xmp)
    .jpeg()
    .toBuffer();
  const edited = (await kiln.open(photo))
    .saturate(1)
    .apply([{ op: 'boxBlur', radius: 1 }])
    .keep();

  test.each(['jpeg', 'png', 'webp', 'avif', 'tiff'])('%s has none unless asked', async (format) => {
    const { exif, xmp, icc, orientation = 1 } = await sharp(await edited.encode(format)).metadata();
    expect([exif, xmp, icc, orientation]).toEqual([undefined, undefined, undefined, 1]);
  });

  test.each(['jpeg', 'png', 'webp', 'avif', 'tiff'])('%s keeps it, upright and with no profile', async (format) => {
    const file = await edited.encode(format, { keepMetadata: true });
    const { exif, xmp: keptXmp, icc, orientation = 1, width, density } = await sharp(file).metadata();
    expect([icc, orientation, width, String(keptXmp)]).toEqual([undefined, 1, 16, xmp.replace('6', '1')]);
    if (format !== 'tiff') expect(exif.toString('latin1')).toMatch(/The owner.*WGS-84/s);
    if (format !== 'webp' && format !== 'avif') expect(density).toBe(300);
    expect(await opened(file)).toEqual(await opened(await edited.encode(format)));
  });

  test.each([0, 2, 4, 6].flatMap((type) => [8, 16].map((depth) => [type, depth])))(
    'keeping it changes no value of colour type %i at %i bits, and drops the thumbnail',
    async (colorType, depth) => {
      const pixel = (first) => [first, 201, 77, 130].slice(0, { 0: 1, 2: 3, 4: 2, 6: 4 }[colorType]);
      const chunks = { eXIf: exifWithThumbnail(8, 'an old thumbnail') };
      const source = png([[pixel(1), pixel(2 ** depth - 2)]], { colorType, depth, chunks });
      const file = await (await kiln.open(source)).encode('png', { keepMetadata: true });
      expect(await opened(file)).toEqual(await opened(source));
      expect((await sharp(file).metadata()).exif.includes('an old thumbnail')).toBe(false);
    },
  );

  test('broken EXIF, or none, does not stop a save', async () => {
    for (const chunks of [{}, { eXIf: 'II' }, { eXIf: bytes('MM\0*', [255, 255, 255, 255]) }]) {
      const image = await kiln.open(png([[[7]]], { colorType: 0, depth: 8, chunks }));
      expect((await opened(await image.encode('png', { keepMetadata: true }))).pixels).toEqual([[7, 7, 7, 255]]);
    }
  });

  test('the command keeps it with --keep-metadata', async () => {
    const cwd = temporaryFolder();
    writeFileSync(join(cwd, 'in.jpg'), photo);
    runKiln(['apply', 'in.jpg', '--backend', 'cpu', '--invert', '--keep-metadata', '-o', 'out.jpg'], { cwd });
    expect(readFileSync(join(cwd, 'out.jpg')).includes('The owner')).toBe(true);
  });
});
