import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { ADOBE_RGB, convertLevels, P3, SPACES } from '../../reference/color-spaces.js';
import { flat } from '../../support/images.js';
import { bmp, bytes, COLORANTS, le32, png, profile, profileChunk, tiff } from './builders.js';
import { avifFixture, expectNear, firstPixel, kiln, sharpOf, withWarnings } from './support.js';

const LEVELS = [200, 100, 50];
const pngWith = (chunks, depth = 8) =>
  png([[LEVELS.map((it) => (depth === 8 ? it : 257 * it))]], { colorType: 2, depth, chunks });

/** Tries the default, `keep`, and a space that is named. */
async function expectColors(file, own, kept, within = 1) {
  for (const [colorSpace, space] of [
    [undefined, 'srgb'],
    ['keep', kept],
    ['display-p3', 'display-p3'],
  ]) {
    const image = await kiln.open(file, { colorSpace });
    expect(image.colorSpace).toBe(space);
    expectNear(await firstPixel(image), convertLevels(LEVELS, own, space), within);
  }
  expect((await kiln.readInfo(file)).colorSpace).toBe(kept);
}

describe("a file's space", () => {
  test.each([
    [[1, 13], 'srgb'],
    [[1, 1], 'srgb'],
    [[1, 8], 'srgb-linear'],
    [[12, 13], 'display-p3'],
    [[9, 14], 'rec2020'],
    [[9, 16], 'rec2100-pq'],
    [[9, 18], 'rec2100-hlg'],
  ])('by the code points %j, which come before a profile, is %s', (points, space) =>
    expectColors(pngWith({ cICP: [...points, 0, 1], ...profileChunk('RGB') }), space, space),
  );

  test('by code points that name no space is the smallest that holds it', async () => {
    await expectColors(pngWith({ cICP: [12, 16, 0, 1] }), { ...SPACES['rec2100-pq'], primaries: P3 }, 'rec2100-pq');
    await expectColors(pngWith({ cICP: [12, 8, 0, 1] }), { ...SPACES['srgb-linear'], primaries: P3 }, 'display-p3');
  });

  test('by unknown code points is sRGB, with a warning', async () => {
    const { result, warnings } = await withWarnings(async (own) =>
      firstPixel(await own.open(pngWith({ cICP: [99, 13, 0, 1] }))),
    );
    expect([result, warnings]).toEqual([[...LEVELS, 255], [expect.stringMatching('primaries 99')]]);
  });

  test.each([
    ['p3', 'display-p3'],
    ['pq', 'rec2100-pq'],
  ])("by an AVIF's tags for %s", (name, space) => expectColors(avifFixture(name), space, space));

  test.each([8, 16])('by a profile, at %i bits', async (depth) => {
    await expectColors(pngWith(profileChunk('RGB'), depth), 'srgb-linear', 'srgb-linear');
    await expectColors(
      pngWith(profileChunk('RGB', { colorants: COLORANTS.adobe, curve: [563] }), depth),
      ADOBE_RGB,
      'rec2020',
    );
    const bent = { ...SPACES.srgb, decode: (rgb) => rgb.map((it) => (it < 0.5 ? 0.4 * it : 1.6 * it - 0.6)) };
    await expectColors(pngWith(profileChunk('RGB', { curve: [0, 13107, 65535] }), depth), bent, 'srgb');
  });

  test("by libvips's own profile for Display P3, whose numbers are rounded", async () => {
    const { icc } = await sharp(
      await sharpOf(flat(1, 1, [0, 0, 0, 255]))
        .withIccProfile('p3')
        .png()
        .toBuffer(),
    ).metadata();
    await expectColors(
      tiff(1, 1, Uint8Array.from(LEVELS), { photometric: 2, tags: { 34675: icc } }),
      'display-p3',
      'display-p3',
      1.5,
    );
  });

  test('by the profile of a float TIFF, and of a BMP', async () => {
    const floats = Float32Array.from(LEVELS, (it) => it / 255);
    await expectColors(
      tiff(1, 1, floats, { photometric: 2, sampleFormat: 3, tags: { 34675: profile('RGB') } }),
      'srgb-linear',
      'srgb-linear',
    );
    const extra = bytes(Buffer.alloc(16), 'DEBM', Buffer.alloc(52), le32(128, profile('RGB').length, 0));
    const file = bmp({
      width: 1,
      height: 1,
      bits: 24,
      infoBytes: 124,
      extra,
      pixels: bytes([50, 100, 200, 0], profile('RGB')),
    });
    await expectColors(file, 'srgb-linear', 'srgb-linear');
  });
});

describe('saving', () => {
  const imageIn = (colorSpace, levels = LEVELS, format = 'u8') =>
    kiln.fromPixels({ ...flat(16, 16, [...levels, 255], format), colorSpace });
  const shownByLibvips = async (file) => [...(await sharp(file).toColourspace('srgb').raw().toBuffer()).subarray(0, 3)];
  const exactly = (format) => (format === 'jpeg' ? { quality: 100 } : { lossless: true });

  test.each(['png', 'jpeg', 'webp', 'avif', 'tiff'])('%s keeps the values and the space', async (format) => {
    for (const space of Object.keys(SPACES)) {
      for (const levels of [LEVELS, [90, 90, 90]]) {
        const image = levels === LEVELS ? imageIn(space) : imageIn(space, levels).grayscale();
        const file = await image.encode(format, exactly(format));
        const again = await kiln.open(file, { colorSpace: 'keep' });
        expect(again.colorSpace).toBe(space);
        expectNear(await firstPixel(again), levels);
        // A profile's curves can stand for HDR only on greys.
        if (!SPACES[space].isHdr || levels !== LEVELS)
          expectNear(await shownByLibvips(file), convertLevels(levels, space, 'srgb'), 3);
      }
    }
  });

  test('HDR has code points in PNG and AVIF, and 10 bits in AVIF', async () => {
    const image = imageIn('rec2100-pq', LEVELS, 'u16');
    expect(bytes(await image.encode('png')).includes(bytes('cICP', [9, 16, 0, 1]))).toBe(true);
    expect((await sharp(await image.encode('avif')).metadata()).bitsPerSample).toBe(10);
    for (const [lossless, matrix] of [
      [false, 6],
      [true, 0],
    ]) {
      const points = bytes('nclx', [0, 9, 0, 16, 0, matrix, 0x80]);
      expect(bytes(await image.encode('avif', { lossless })).includes(points)).toBe(true);
    }
  });

  test.each(['gif', 'bmp', 'ppm'])('%s, which holds no profile, is converted to sRGB', async (format) => {
    expectNear(
      await firstPixel(await kiln.open(await imageIn('display-p3').encode(format))),
      convertLevels(LEVELS, 'display-p3', 'srgb'),
    );
  });

  test('a P3 photo that is kept, edited and saved has reds that sRGB lacks', async () => {
    const photo = await kiln.open(await imageIn('display-p3', [250, 10, 10]).encode('jpeg', { quality: 95 }), {
      colorSpace: 'keep',
    });
    const file = await photo.gaussianBlur(1).resize(8).encode('jpeg', { quality: 95 });
    expectNear([...(await sharp(file, { ignoreIcc: true }).raw().toBuffer())], [250, 10, 10], 2);
    expect(await shownByLibvips(file)).toEqual([255, 0, 0]);
  });

  test('an animated WebP keeps its space', async () => {
    const file = await kiln
      .fromFrames([imageIn('display-p3'), imageIn('srgb', [0, 255, 0])])
      .encode('webp', { lossless: true });
    const [kept, converted] = await Promise.all(
      ['keep', undefined].map((colorSpace) => kiln.openAnimation(file, { colorSpace })),
    );
    expectNear(await firstPixel((await kept.frame(0)).image), LEVELS, 0);
    expectNear(await firstPixel((await kept.frame(1)).image), convertLevels([0, 255, 0], 'srgb', 'display-p3'));
    expectNear(await firstPixel((await converted.frame(0)).image), convertLevels(LEVELS, 'display-p3', 'srgb'));
  });

  test.each([1, 3, 4])('a TIFF holds floats of %i channels as they are', async (channels) => {
    const data = Float32Array.from({ length: 15 * channels }, (_, i) => (i - 7.3) / 3);
    const image = kiln.fromPixels({ width: 5, height: 3, channels, data });
    const file = await image.encode('tiff');
    expect((await sharp(file).metadata()).depth).toBe('float');
    expect(await (await kiln.open(file)).pixels()).toEqual(await image.pixels());
  });
});
