import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { describeBackends, engineFor } from '../../support/engines.js';
import { checkProperty, expectKilnError } from '../../support/expectations.js';
import { channelOf, FORMATS, flat, grayRow, noise, paint } from '../../support/images.js';
import { expectStep, sameBytes } from '../../support/spatial.js';

const side = (max) => fc.integer({ min: 1, max });

describeBackends('resize', (kiln, backend) => {
  test('is accurate at any pair of sizes', () =>
    checkProperty(
      fc.tuple(
        side(300),
        side(24),
        side(300),
        side(24),
        fc.constantFrom('lanczos3', 'bicubic', 'bilinear', 'area'),
        fc.boolean(),
      ),
      ([fromWidth, fromHeight, width, height, filter, translucent]) =>
        expectStep(kiln, noise(fromWidth, fromHeight, { translucent }), {
          op: 'resize',
          width,
          height,
          filter,
          fit: 'fill',
        }),
      backend === 'cpu' ? 30 : 6,
    ));

  test.each([
    [9000, 2],
    [3, 9000],
  ])('shrinks %i×%i by thousands', async (width, height) => {
    for (const size of [2, 17]) {
      await expectStep(kiln, noise(width, height), { op: 'resize', width: size, height: size, fit: 'fill' });
    }
  });

  test('shrinks one axis before it stretches the other', async () => {
    const step = { op: 'resize', fit: 'fill', linear: backend === 'cpu' };
    await expectStep(kiln, noise(3, 40, { translucent: true }), { ...step, width: 40, height: 3 });
    await expectStep(kiln, noise(40, 3, { translucent: true }), { ...step, width: 3, height: 40 });
  });

  test('leaves a flat image exactly flat', async () => {
    for (const color of [
      [255, 1, 128, 255],
      [77, 254, 3, 2],
    ]) {
      for (const options of [
        { width: 7, height: 50 },
        { width: 90, height: 3, linear: true },
      ]) {
        const pixels = await kiln
          .fromPixels(flat(45, 21, color))
          .resize({ ...options, fit: 'fill' })
          .pixels();
        expect(pixels).toEqual(flat(options.width, options.height, color));
      }
    }
  });

  test('does not drift when it takes the mean of thousands of 16-bit pixels', async () => {
    for (const [width, height] of [
      [8000, 1],
      [1, 6001],
    ]) {
      const source = flat(width, height, [233.47, 129.7, 182.88, 255], 'u16');
      const { data } = await kiln
        .fromPixels(source)
        .resize({ width: 1, height: 1, fit: 'fill', filter: 'area' })
        .pixels();
      expect(data).toEqual(source.data.slice(0, 4));
    }
  });

  test('mixes black and white to half the light, with linear', async () => {
    const mixed = (linear) =>
      kiln
        .fromPixels(grayRow([0, 255]))
        .resize({ width: 1, filter: 'area', linear })
        .pixels();
    expect(channelOf(await mixed(true), 0)).toEqual([188]);
    expect(channelOf(await mixed(false), 0)).toEqual([128]);
  });
});

describeBackends('warps', (kiln) => {
  test('turn clockwise', async () => {
    const row = kiln.fromPixels(grayRow([10, 20, 30]));
    expect(channelOf(await row.rotate(90).pixels(), 0)).toEqual([10, 20, 30]);
    expect(channelOf(await row.rotate(-90).pixels(), 0)).toEqual([30, 20, 10]);
    expect(
      channelOf(await row.rotate({ degrees: 89.999, border: 'clamp' }).crop({ width: 1, height: 1 }).pixels(), 0),
    ).toEqual([10]);
  });

  test('move by whole pixels exactly', async () => {
    const moved = kiln.fromPixels(grayRow([10, 20, 30, 40])).warp([
      [1, 0, 1],
      [0, 1, 0],
    ]);
    expect(Array.from((await moved.pixels()).data)).toEqual([
      0, 0, 0, 0, 10, 10, 10, 255, 20, 20, 20, 255, 30, 30, 30, 255,
    ]);
  });

  test('keep 16 bits of accuracy far from the origin', () =>
    expectStep(kiln, noise(20000, 2, { format: 'u16', translucent: true }), {
      op: 'warp',
      matrix: [
        [1.0137, 0.3, -3.1],
        [0.00002, 1, -0.1],
        [0.0000007, 0.00001, 1],
      ],
    }));

  test('give a picture where the horizon crosses pixel centres', async () => {
    const matrix = [
      [1, 0, 0],
      [0, 1, 0],
      [0.25, 0, 1],
    ];
    const pixels = await kiln
      .fromPixels(flat(9, 1, [9, 9, 9, 255]))
      .warp(matrix)
      .pixels();
    expect(channelOf(pixels, 3)).toEqual([255, 255, 255, 0, 0, 0, 0, 0, 0]);
  });

  test('fill the smallest and the largest scales from the border', async () => {
    const source = flat(5, 4, [9, 8, 7, 255]);
    for (const scale of [1e-9, 1e9]) {
      const matrix = [
        [scale, 0, 0],
        [0, scale, 0],
      ];
      expect(await kiln.fromPixels(source).warp({ matrix, border: 'clamp' }).pixels()).toEqual(source);
    }
  });
});

describe('geometry', async () => {
  const kiln = await engineFor('cpu');
  const image = kiln.fromPixels(noise(30, 20));

  test('fits and places as sharp does', () =>
    checkProperty(
      fc.tuple(
        side(60),
        side(60),
        side(60),
        side(60),
        fc.constantFrom('cover', 'contain', 'fill', 'inside', 'outside'),
        fc.constantFrom('centre', 'left', 'right top', 'bottom'),
        fc.boolean(),
      ),
      async ([fromWidth, fromHeight, width, height, fit, position, enlarge]) => {
        const source = flat(fromWidth, fromHeight, [255, 255, 255, 255]);
        const { data, info } = await sharp(source.data, { raw: { ...source, channels: 4 } })
          .resize({ width, height, fit, position, withoutEnlargement: !enlarge })
          .raw()
          .toBuffer({ resolveWithObject: true });
        const pixels = await kiln.fromPixels(source).resize({ width, height, fit, position, enlarge }).pixels();
        expect([pixels.width, pixels.height]).toEqual([info.width, info.height]);
        const isLit = (level) => level > 127;
        expect(channelOf(pixels, 0).map(isLit)).toEqual(channelOf({ data }, 0).map(isLit));
      },
      100,
    ));

  test('turns a long column into a long row without a square between them', async () => {
    for (const [width, height] of [
      [1, 30_000],
      [30_000, 1],
    ]) {
      const image = kiln.fromPixels(flat(width, height, [9, 8, 7, 255]));
      const pixels = await image.resize({ width: height, height: width, fit: 'fill' }).pixels();
      expect(sameBytes(pixels, flat(height, width, [9, 8, 7, 255]))).toBe(true);
    }
  });

  test('refuses to filter a side whose weights would take gigabytes', () => {
    const row = kiln.fromPixels({ width: 5e6, height: 1, data: new Uint8Array(2e7) });
    return expectKilnError(() => row.resize(10), 'too-large', 'got 5000000×1');
  });

  test.each(FORMATS)('says of a result on %s only what its pixels bear out', async (format) => {
    const gray = kiln.fromPixels(paint(9, 7, (x, y) => [x / 9, y / 7, 0.5, 1], format)).grayscale();
    for (const [step, opaque, isGray] of [
      [{ op: 'resize', width: 20 }, true, true],
      [{ op: 'resize', width: 8, height: 20, fit: 'contain', background: 'red' }, true, false],
      [{ op: 'pad', all: 1 }, false, true],
      [{ op: 'pad', all: 0, background: '#ff000080' }, true, true],
      [{ op: 'pad', all: 1, border: 'wrap' }, true, true],
      [{ op: 'rotate', degrees: 90 }, true, true],
      [{ op: 'rotate', degrees: 90, crop: true }, false, true],
      [{ op: 'rotate', degrees: 10 }, false, true],
      [{ op: 'rotate', degrees: 10, border: 'mirror', filter: 'bicubic' }, true, true],
      [{ op: 'erode', radius: 1, border: 'transparent' }, false, true],
      [{ op: 'dilate', radius: 1, border: 'transparent' }, true, true],
      [{ op: 'sharpen', border: 'transparent' }, true, true],
    ]) {
      const result = gray.apply([step]);
      const pixels = await result.pixels({ format: 'f32' });
      const [red, green, blue, alpha] = [0, 1, 2, 3].map((channel) => channelOf(pixels, channel));
      const found = {
        opaque: alpha.every((it) => it === 1),
        gray: red.every((it, i) => it === green[i] && it === blue[i]),
      };
      expect(found, JSON.stringify(step)).toEqual({ opaque, gray: isGray });
      expect(result.node.type, JSON.stringify(step)).toMatchObject(found);
    }
  });

  test.each([
    [{ op: 'crop', x: 25, width: 6, height: 1 }, 'invalid-parameter', /x \+ width must be at most 30.*got 31/],
    [{ op: 'crop', y: 20, width: 1, height: 1 }, 'invalid-parameter', /y \+ height must be at most 20/],
    [{ op: 'crop', x: -1, width: 1, height: 1 }, 'invalid-parameter', /crop: x must be/],
    [{ op: 'crop', width: 0, height: 1 }, 'invalid-parameter', /crop: width must be/],
    [{ op: 'resize' }, 'invalid-parameter', /a width or a height/],
    [{ op: 'resize', width: 0 }, 'invalid-parameter', /resize: width must be/],
    [{ op: 'resize', width: 5, position: 'middle' }, 'invalid-parameter', /position must be one of center/],
    [{ op: 'resize', height: 1e6 }, 'too-large', /1500000×1000000/],
    [{ op: 'resize', width: 1e6 }, 'too-large', /maxPixels/],
    [{ op: 'pad', all: 1e5 }, 'too-large', /maxPixels/],
    [{ op: 'pad', all: 1, background: 'red', border: 'clamp' }, 'invalid-parameter', /got both/],
    [{ op: 'rotate', degrees: Number.NaN }, 'invalid-parameter', /degrees must be/],
    [
      {
        op: 'warp',
        matrix: [
          [1, 0],
          [0, 1],
        ],
      },
      'invalid-parameter',
      /rows of three/,
    ],
    [
      {
        op: 'warp',
        matrix: [
          [0.1, 0.3, 5],
          [0.3, 0.9, 1],
        ],
      },
      'invalid-parameter',
      /singular/,
    ],
    [
      {
        op: 'warp',
        matrix: [
          [1, 0, 0],
          [0, 1, 0],
          [0, 0, 0],
        ],
      },
      'invalid-parameter',
      /singular/,
    ],
    [
      {
        op: 'warp',
        matrix: [
          [1e-100, 0, 0],
          [0, 1e-100, 0],
        ],
      },
      'invalid-parameter',
      /singular/,
    ],
    [
      {
        op: 'warp',
        matrix: [
          [1, 0, 0],
          [0, 1, 0],
        ],
        width: 1e6,
        height: 1e6,
      },
      'too-large',
      /maxPixels/,
    ],
  ])('refuses %j', (step, code, message) => expectKilnError(() => image.apply([step]), code, message));
});
