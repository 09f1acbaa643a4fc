import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createEngine } from '../../../src/node/index.ts';
import { convertImage } from '../../reference/color-spaces.js';
import { fromPixels, mapPixels, stored } from '../../reference/image.js';
import {
  imageOfFrame,
  levelsOfImage,
  PLANE_FORMATS,
  packFrame,
  shapeOf,
  unpackLevels,
} from '../../reference/planes.js';
import { describeBackends, engineFor, plainEngine, withEngine } from '../../support/engines.js';
import { checkProperty, expectKilnError, expectPixels } from '../../support/expectations.js';
import { AWKWARD_SIZES, flat, noise, noiseOfChannels, seededRandom } from '../../support/images.js';

const BT709 = { matrix: 'bt709', primaries: 'bt709', transfer: 'bt709', fullRange: false };
const SIZES = [...AWKWARD_SIZES, [2, 2], [64, 6], [2051, 3]];
/** Half a level, and what whole-number weights add. */
const ROUNDING = 0.55;

function noisyFrame(width, height, format, more = {}) {
  const { columns, rows, bits } = shapeOf({ width, height, format });
  const random = seededRandom(width + height);
  const plane = (length) => Array.from({ length }, () => Math.floor(random() * 2 ** bits));
  const levels = [width * height, columns * rows, columns * rows].map(plane);
  return { width, height, format, colorSpace: BT709, levels, ...more };
}

function flatFrame(width, height, format, three, colorSpace) {
  const frame = noisyFrame(width, height, format, { colorSpace });
  return packFrame({ ...frame, levels: frame.levels.map((plane, i) => plane.fill(three[i])) });
}

async function expectFrame(kiln, frame, padding, options) {
  const reference = imageOfFrame(frame);
  const tolerance = reference.format === 'u8' ? ROUNDING / 255 : 1 / 65535;
  expectPixels(await kiln.fromPlanes(packFrame(frame, padding), options).pixels(), reference, { tolerance });
}

function expectLevels(planes, image, tolerance = ROUNDING) {
  const [got, wanted] = [unpackLevels(planes), levelsOfImage(image, planes)];
  expect(got.map(({ length }) => length)).toEqual(wanted.map(({ length }) => length));
  for (const [plane, levels] of got.entries()) {
    const at = levels.findIndex((level, i) => !(Math.abs(level - wanted[plane][i]) <= tolerance));
    const where = `plane ${plane} of ${image.width}×${image.height}: ${levels[at]} for ${wanted[plane][at]}`;
    expect(at, where).toBe(-1);
  }
}

const tags = fc.record({
  matrix: fc.constantFrom('bt709', 'smpte170m', 'bt470bg', 'bt2020-ncl', 'rgb'),
  fullRange: fc.boolean(),
});
const anyFrame = fc.record({
  width: fc.integer({ min: 1, max: 70 }),
  height: fc.integer({ min: 1, max: 9 }),
  format: fc.constantFrom(...PLANE_FORMATS),
  colorSpace: tags,
  chromaSiting: fc.constantFrom('left', 'center'),
});

describeBackends('planes', (kiln) => {
  test.each(PLANE_FORMATS)('%s comes in and goes out at any size', async (format) => {
    for (const [width, height] of SIZES) {
      await expectFrame(kiln, noisyFrame(width, height, format));
      const pixels = noise(width, height, { format: shapeOf({ format }).bits > 8 ? 'u16' : 'u8' });
      expectLevels(await kiln.fromPixels(pixels).planes({ format }), fromPixels(pixels));
    }
  });

  test('any matrix, range, siting and padding comes in', () =>
    checkProperty(
      fc.tuple(anyFrame, fc.nat(7), fc.boolean()),
      ([{ width, height, format, ...more }, padding, copy]) =>
        expectFrame(kiln, noisyFrame(width, height, format, more), padding, { copy }),
      60,
    ));

  test('any matrix, range and siting goes out', () =>
    checkProperty(
      anyFrame,
      async ({ width, height, ...options }) => {
        const pixels = noise(width, height);
        expectLevels(await kiln.fromPixels(pixels).planes(options), fromPixels(pixels));
      },
      60,
    ));

  test('grey, RGB and floats out of range go out', async () => {
    const floats = noise(33, 5, { format: 'f32' });
    floats.data = floats.data.map((value, i) => (i % 4 === 3 ? 1 : 3 * value - 1));
    for (const source of [noiseOfChannels(1, 1001, 5), noiseOfChannels(3, 1001, 5), floats]) {
      expectLevels(await kiln.fromPixels(source).planes(), fromPixels(source.rgba ?? source));
    }
  });

  // The levels of the 100% colour bars, from the tables of BT.601 and BT.709.
  test.each([
    ['smpte170m', 'I420', [255, 0, 0], [81, 90, 240]],
    ['smpte170m', 'NV12', [0, 255, 0], [145, 54, 34]],
    ['bt709', 'I420', [255, 0, 0], [63, 102, 240]],
    ['bt709', 'I422', [0, 0, 255], [32, 240, 118]],
    ['bt709', 'I420P10', [255, 255, 0], [877, 64, 553]],
    ['bt709', 'P010', [0, 255, 255], [754, 615, 64]],
    ['bt709', 'I444', [255, 255, 255], [235, 128, 128]],
    ['bt709', 'I444P10', [0, 0, 0], [64, 512, 512]],
  ])('in %s %s, the colour %j is %j', async (matrix, format, rgb, three) => {
    const planes = await kiln.fromPixels(flat(2, 2, [...rgb, 255])).planes({ format, colorSpace: { matrix } });
    expect(unpackLevels(planes).map(([first]) => first)).toEqual(three);
    const { data } = await kiln.fromPlanes(planes).pixels({ format: 'u8' });
    for (const [i, level] of rgb.entries()) expect(Math.abs(data[i] - level)).toBeLessThanOrEqual(1);
  });

  test('greys stay grey both ways', async () => {
    const frame = noisyFrame(300, 2, 'I420');
    for (const plane of frame.levels.slice(1)) plane.fill(128);
    const image = kiln.fromPlanes(packFrame(frame));
    const { data } = await image.pixels();
    expect(data.every((level, i) => i % 4 === 3 || level === data[i & ~3])).toBe(true);
    expect(
      new Set(
        unpackLevels(await image.invert().planes())
          .slice(1)
          .flat(),
      ),
    ).toEqual(new Set([128]));
  });

  test('with no tags the range is limited, and the matrix goes by the height', async () => {
    const none = { matrix: null, primaries: null, transfer: null, fullRange: null };
    for (const [height, matrix, red] of [
      [718, 'smpte170m', [81, 90, 240]],
      [720, 'bt709', [63, 102, 240]],
    ]) {
      const { data } = await kiln.fromPlanes(flatFrame(2, height, 'I420', red, none)).pixels();
      expect(Math.max(255 - data[0], data[1], data[2])).toBeLessThanOrEqual(1);
      const planes = await kiln.fromPixels(flat(2, height, [255, 0, 0, 255])).planes();
      expect(planes.colorSpace).toEqual({ ...BT709, matrix });
      expect(unpackLevels(planes).map(([first]) => first)).toEqual(red);
    }
  });

  test.each(['hlg', 'pq'])('%s is tone-mapped unless it is kept', async (transfer) => {
    const colorSpace = { matrix: 'bt2020-ncl', primaries: 'bt2020', transfer, fullRange: false };
    const frame = noisyFrame(31, 7, 'I420P10', { colorSpace });
    const kept = kiln.fromPlanes(packFrame(frame), { colorSpace: 'keep' });
    expect([kept.colorSpace, kept.format]).toEqual([`rec2100-${transfer}`, 'u16']);
    await expectFrame(kiln, frame, 0, { colorSpace: 'keep' });
    expect((await kept.invert().planes({ format: 'I420P10' })).colorSpace).toEqual(colorSpace);

    const mapped = convertImage(stored(imageOfFrame(frame)), kept.colorSpace, 'srgb');
    expectPixels(await kiln.fromPlanes(packFrame(frame)).pixels(), mapped, { tolerance: 1 / 255 });
    expectLevels(await kept.planes({ colorSpace: BT709 }), mapped, 1);
  });

  test('wide primaries are taken as sRGB, unless another space is asked for', async () => {
    const frame = noisyFrame(8, 2, 'I444', { colorSpace: { ...BT709, primaries: 'smpte432' } });
    await expectFrame(kiln, frame);
    expect(kiln.fromPlanes(packFrame(frame), { colorSpace: 'keep' }).colorSpace).toBe('display-p3');
  });

  test('what is translucent is laid over black', async () => {
    const pixels = noise(13, 5, { translucent: true });
    const overBlack = mapPixels(fromPixels(pixels), ([r, g, b, a]) => [r * a, g * a, b * a, 1]);
    expectLevels(await kiln.fromPixels(pixels).planes(), overBlack, 1);
  });

  test('a look of steps is one pass from planes to planes, and gives what its pixels would', async () => {
    const layer = kiln.fromPixels(noise(45, 13, { translucent: true }));
    for (const format of ['NV12', 'I422P10']) {
      const source = kiln.fromPlanes(packFrame(noisyFrame(45, 13, format)));
      const look = source.saturate(0.7).vignette().composite(layer).gamma(1.2);
      const planes = await look.planes({ format });
      expect(kiln.lastProfile.passes).toHaveLength(1);
      // Where the last step lands on a half, the two may round it apart.
      expectLevels(planes, fromPixels(await look.pixels()), 1);
    }
  });

  test('a run with small layers, or with many inputs, goes out right', async () => {
    const source = kiln.fromPlanes(packFrame(noisyFrame(45, 13, 'I420')));
    const [small, large] = [5, 45].map((width) => kiln.fromPixels(noise(width, 13, { translucent: width < 45 })));
    const crowded = source.mix({ image: large, amount: 0.2 }).mix({ image: large.invert(), mask: large });
    for (const image of [source.composite(small), crowded]) {
      expectLevels(await image.planes(), fromPixels(await image.pixels()), 1);
    }
  });

  test('run joins planes with other results, and into is filled from its start', async () => {
    const pixels = noise(6, 4);
    const [image, into] = [kiln.fromPixels(pixels).flip('vertical').flip('vertical'), new Uint8Array(40).fill(7)];
    const { planes, stats } = await kiln.run({ planes: image.planes({ into }), stats: image.stats() });
    expect(stats.red.max).toBeGreaterThan(0);
    expect([planes.data.buffer === into.buffer, planes.data.length, ...into.subarray(36)]).toEqual([
      true,
      36,
      7,
      7,
      7,
      7,
    ]);
    expect(planes.layout).toEqual([
      { offset: 0, stride: 6 },
      { offset: 24, stride: 3 },
      { offset: 30, stride: 3 },
    ]);
    expectLevels(planes, fromPixels(pixels));
  });

  test('planes may be written over those that they come from', async () => {
    const source = packFrame(noisyFrame(600, 500, 'I420'));
    const wanted = await kiln.fromPlanes(source).invert().planes();
    const { data } = await kiln.fromPlanes(source, { copy: false }).invert().planes({ into: source.data });
    expect(Buffer.compare(data, wanted.data)).toBe(0);
  });
});

test('planes that no step has touched go out as they came, with no trip to the backend', () =>
  withEngine({ backend: 'cpu', profile: true }, async (kiln) => {
    for (const format of PLANE_FORMATS) {
      const frame = noisyFrame(7, 5, format, { chromaSiting: 'center' });
      const { colorSpace, chromaSiting } = frame;
      const planes = await kiln.fromPlanes(packFrame(frame, 3)).planes({ format, colorSpace, chromaSiting });
      expect(unpackLevels(planes)).toEqual(frame.levels);
    }
    expect(kiln.lastProfile).toBeUndefined();
  }));

test('a device with default limits has buffers enough for the longest run that is fused', async () => {
  const kiln = await plainEngine();
  const layer = kiln.fromPixels(noise(9, 5, { translucent: true }));
  let image = kiln.fromPlanes(packFrame(noisyFrame(9, 5, 'I420')));
  for (let layers = 0; layers < 3; layers++) {
    image = image.combine({ image: layer, mode: 'max' });
    expectLevels(await image.planes(), fromPixels(await image.pixels()), 1);
  }
});

describe.each(['I420', 'P010'])('%s in tiles', (format) => {
  const source = packFrame(noisyFrame(515, 259, format));
  const looks = [(image) => image.vignette(), (image) => image.boxBlur(1).invert()];

  test('gives the same planes on the GPU', async () => {
    const whole = await engineFor('gpu');
    const tiled = await createEngine({ device: whole.device, memoryBudget: 2 ** 18 });
    for (const look of looks) {
      const [one, other] = await Promise.all(
        [whole, tiled].map((it) => look(it.fromPlanes(source)).planes({ format })),
      );
      expect(Buffer.compare(one.data, other.data)).toBe(0);
    }
    await tiled.dispose();
  });

  test('gives the same planes on the CPU as a part of them does alone', async () => {
    const kiln = await engineFor('cpu');
    for (const look of looks) {
      const image = look(kiln.fromPlanes(source));
      const pixels = await image.pixels();
      const [fused, apart] = [await image.planes({ format }), await kiln.fromPixels(pixels).planes({ format })];
      expect(Buffer.compare(fused.data, apart.data)).toBe(0);
      const part = { x: 333, y: 101, width: 51, height: 9 };
      expect(await image.crop(part).pixels()).toEqual(await kiln.fromPixels(pixels).crop(part).pixels());
    }
  });
});

describe('bad input', async () => {
  const kiln = await engineFor('cpu');
  const good = packFrame(noisyFrame(5, 3, 'I420'));

  test.each([
    [{ width: 0 }, 'invalid-pixels', 'width must be a whole number'],
    [{ width: 2 ** 20, height: 2 ** 20 }, 'too-large', 'maxPixels'],
    [{ format: 'YUY2' }, 'invalid-parameter', 'format must be one of I420'],
    [{ data: [1, 2] }, 'invalid-parameter', 'data must be a typed array'],
    [{ data: good.data.subarray(1) }, 'invalid-pixels', 'at least 27 for 5×3 I420, got 26'],
    [{ layout: good.layout.slice(1) }, 'invalid-pixels', 'layout must be 3 times'],
    [{ layout: good.layout.with(1, { offset: 15, stride: 2 }) }, 'invalid-pixels', 'layout[1].stride'],
    [{ layout: good.layout.with(2, { offset: -1, stride: 3 }) }, 'invalid-pixels', 'layout[2].offset'],
    [{ layout: good.layout.with(0, null) }, 'invalid-pixels', 'layout[0].offset'],
    [{ colorSpace: 'bt709' }, 'invalid-parameter', '{ matrix, primaries, transfer, fullRange }'],
    [{ colorSpace: { matrix: 'ycgco' } }, 'invalid-parameter', 'matrix must be one of'],
    [{ chromaSiting: 'top' }, 'invalid-parameter', 'chromaSiting'],
  ])('fromPlanes refuses case %#', (change, code, message) =>
    expectKilnError(() => kiln.fromPlanes({ ...good, ...change }), code, 'fromPlanes', message),
  );

  test('planes refuses too little memory', () =>
    expectKilnError(
      () => kiln.fromPlanes(good).planes({ into: new Uint8Array(26) }),
      'invalid-parameter',
      'at least 27',
    ));

  test('the planes are copied, unless the caller says not to', async () => {
    const source = flatFrame(2, 2, 'I420', [16, 128, 128]);
    const [copied, borrowed] = [true, false].map((copy) => kiln.fromPlanes(source, { copy }));
    source.data.fill(235, 0, 4);
    expect([(await copied.pixels()).data[0], (await borrowed.pixels()).data[0]]).toEqual([0, 255]);
  });
});
