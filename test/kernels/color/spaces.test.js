import { expect, test } from 'vitest';
import { convertImage, convertLevels, cornersOf, SPACES } from '../../reference/color-spaces.js';
import { fromPixels, mapColors, stored } from '../../reference/image.js';
import { resize } from '../../reference/operations/resize.js';
import { describeBackends, withEngine } from '../../support/engines.js';
import { expectKilnError, expectPixels } from '../../support/expectations.js';
import { FORMATS, flat, noise, paint } from '../../support/images.js';

const NAMES = Object.keys(SPACES);
const OTHERS = NAMES.slice(1);

/** Near grey, so that no channel's light cancels to nothing, where a pure power is infinitely steep. */
const muted = (format) =>
  paint(37, 9, (x, y) => [0.2 + x / 50 + y / 200, 0.22 + x / 50, 0.25 + x / 50 - y / 200, 0.7], format);

describeBackends('colour spaces', (kiln) => {
  const imageIn = (colorSpace, pixels) => kiln.fromPixels({ ...pixels, colorSpace });
  const firstPixel = async (image) => [...(await image.pixels({ format: 'u8' })).data.subarray(0, 3)];
  const expectNear = (got, wanted) => expect(got).toEqual(wanted.map((it) => expect.closeTo(it, -Math.log10(2))));

  test.each(NAMES)('from %s to each, in every format', async (from) => {
    for (const colorSpace of NAMES) {
      for (const source of [noise(37, 9, { translucent: true }), ...FORMATS.map(muted)]) {
        const image = imageIn(from, source).convert({ colorSpace });
        expect(image.colorSpace).toBe(colorSpace);
        expectPixels(await image.pixels(), convertImage(fromPixels(source), from, colorSpace));
      }
    }
  });

  test('known values', async () => {
    const converted = (levels, from, colorSpace) =>
      firstPixel(imageIn(from, flat(1, 1, [...levels, 255])).convert({ colorSpace }));
    expect(await converted([255, 0, 0], 'srgb', 'display-p3')).toEqual([234, 51, 35]);
    // BT.2408 puts white at 58% in PQ, and at 75% in HLG.
    expect(await converted([255, 255, 255], 'srgb', 'rec2100-pq')).toEqual([148, 148, 148]);
    expect(await converted([255, 255, 255], 'srgb', 'rec2100-hlg')).toEqual([191, 191, 191]);
  });

  test.each(['rec2100-pq', 'rec2100-hlg'])('tone mapping keeps the greys of %s grey and in order', async (from) => {
    const ramp = paint(256, 1, (x) => [x / 255, x / 255, x / 255, 1], 'u16');
    const { data } = await imageIn(from, ramp).convert({ colorSpace: 'srgb' }).pixels();
    for (let at = 4; at < data.length; at += 4) {
      expect(data[at]).toBeGreaterThan(data[at - 4]);
      expect(Math.abs(data[at] - data[at + 1]) + Math.abs(data[at] - data[at + 2])).toBeLessThanOrEqual(2);
    }
  });

  test('floats keep a colour that the new gamut lacks', async () => {
    const outside = imageIn('display-p3', flat(1, 1, [255, 0, 0, 255])).convert({ format: 'f32', colorSpace: 'srgb' });
    expect((await outside.pixels()).data[1]).toBeLessThan(-0.2);
    expect(await firstPixel(outside.convert({ colorSpace: 'display-p3' }))).toEqual([255, 0, 0]);
  });

  test('a chain keeps the space, and so does a trip through pixels', async () => {
    const edited = imageIn('display-p3', noise(9, 9))
      .gaussianBlur(9)
      .median(1)
      .rotate(30)
      .resize(5)
      .equalize()
      .grayscale()
      .clahe();
    expect(kiln.fromPixels(await edited.keep().pixels()).colorSpace).toBe('display-p3');
    expect(Object.keys(await kiln.fromPixels(noise(1, 1)).pixels())).toEqual(['width', 'height', 'data']);
  });

  test.each(OTHERS)('in %s, a second image and a CSS colour keep their colours', async (space) => {
    const clear = imageIn(space, flat(4, 4, [0, 0, 0, 0]));
    const wanted = convertLevels([200, 100, 50], 'srgb', space);
    const background = 'rgb(200 100 50)';
    expectNear(await firstPixel(clear.composite({ image: kiln.fromPixels(flat(4, 4, [200, 100, 50, 255])) })), wanted);
    expectNear(await firstPixel(clear.flatten({ background })), wanted);
    expectNear(await firstPixel(clear.pad({ all: 1, background })), wanted);
    expectNear(await firstPixel(clear.resize({ width: 8, height: 4, fit: 'contain', background })), wanted);
    expectNear(await firstPixel(clear.vignette({ amount: 1, radius: 0, feather: 0.01, color: background })), wanted);
  });

  test.each(OTHERS)('in %s, linear light is by its own curve', async (space) => {
    const { decode, encode } = SPACES[space];
    const source = noise(20, 12);
    const [image, reference] = [imageIn(space, source), fromPixels(source)];
    expectPixels(
      await image.exposure(-1).pixels(),
      mapColors(reference, (rgb) => encode(decode(rgb).map((it) => it / 2))),
    );
    const smaller = { width: 5, height: 3, filter: 'area' };
    const mixed = resize.reference({ ...mapColors(reference, decode), format: 'f32' }, smaller);
    expectPixels(await image.resize({ ...smaller, linear: true }).pixels(), {
      ...mapColors(mixed, encode),
      format: 'u8',
    });

    const tan = stored(convertImage(fromPixels(flat(1, 1, [255, 204, 153, 255], 'u16')), 'srgb', space));
    const light = decode([...tan.data.subarray(0, 3)]);
    const luminance = cornersOf(SPACES[space]).reduce((sum, [, y], i) => sum + y * light[i], 0);
    const cast = imageIn(
      space,
      paint(1, 1, () => tan.data, 'u16'),
    );
    expectNear(
      await firstPixel(cast.whiteBalance({ neutral: '#fc9' })),
      encode([luminance, luminance, luminance]).map((it) => 255 * it),
    );
  });

  test('convert needs something to do', () =>
    expectKilnError(() => kiln.fromPixels(noise(1, 1)).convert({}), 'invalid-parameter', 'a format or a colorSpace'));
});

test('an unknown space of pixels gets a warning', async () => {
  const warnings = [];
  await withEngine({ backend: 'cpu', onWarning: (it) => warnings.push(it) }, (kiln) => {
    expect(kiln.fromPixels({ ...noise(1, 1), colorSpace: 'p3' }).colorSpace).toBe('srgb');
  });
  expect(warnings).toEqual([expect.stringMatching(/display-p3.*got "p3"/)]);
});
