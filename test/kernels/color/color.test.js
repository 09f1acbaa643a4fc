import { expect, test } from 'vitest';
import { BLENDS } from '../../reference/blend.js';
import { clamped, fromPixels } from '../../reference/image.js';
import * as colorSpecs from '../../reference/operations/color.js';
import * as histogramSpecs from '../../reference/operations/histogram.js';
import { composite } from '../../reference/operations/layers.js';
import { cubeText, randomTable, sampledCube } from '../../support/cube.js';
import { describeBackends, engineFor, withEngine } from '../../support/engines.js';
import { expectKilnError, expectPixels } from '../../support/expectations.js';
import { channelOf, flat, grayRow, noise, paint } from '../../support/images.js';

const specs = { ...colorSpecs, ...histogramSpecs };
const ALL_LEVELS = Array.from({ length: 256 }, (_, level) => level);

const referenceOf = (source, steps) =>
  steps.reduce((image, step) => clamped(specs[step.op].reference(image, step)), fromPixels(source));
const reds = async (image) => channelOf(await image.pixels(), 0);

describeBackends('colour', (kiln) => {
  test('a run of steps is one pass, which clamps after each and rounds once', async () => {
    const steps = [
      { op: 'saturate', amount: 3 },
      { op: 'brightness', amount: 0.05 },
      { op: 'exposure', stops: 6 },
      { op: 'vignette' },
      { op: 'invert' },
    ];
    const source = noise(31, 17, { translucent: true });
    expectPixels(await kiln.fromPixels(source).apply(steps).pixels(), referenceOf(source, steps));
    expect(kiln.lastProfile.passes).toHaveLength(1);
  });

  test('a grey that equals the threshold is black, and the next is white', async () => {
    const ramp = kiln.fromPixels(grayRow(ALL_LEVELS));
    for (let level = 0; level < 256; level += 5) {
      expect(await reds(ramp.threshold(level / 255))).toEqual(ALL_LEVELS.map((it) => (it > level ? 255 : 0)));
    }
  });

  test('whiteBalance makes the neutral colour grey', async () => {
    const { data } = await kiln
      .fromPixels(flat(1, 1, [210, 180, 140, 255]))
      .whiteBalance({ neutral: 'tan' })
      .pixels();
    expect(Array.from(data)).toEqual([185, 185, 185, 255]);
  });

  test('a curve passes through its points, and does not overshoot them', async () => {
    const points = [
      [0, 0],
      [50, 10],
      [60, 240],
      [255, 250],
    ].map((point) => point.map((level) => level / 255));
    const mapped = await reds(kiln.fromPixels(grayRow(ALL_LEVELS)).curves(points));
    expect([mapped[50], mapped[60], mapped[255]]).toEqual([10, 240, 250]);
    expect(mapped).toEqual(mapped.toSorted((a, b) => a - b));
  });

  test('curves leaves a float channel that has no curve as it is', async () => {
    const bright = kiln.fromPixels({ width: 1, height: 1, data: Float32Array.of(3, 3, -0.5, 1) });
    const { data } = await bright
      .curves({
        green: [
          [0, 0],
          [1, 0.5],
        ],
      })
      .pixels();
    expect([...data]).toEqual([3, 0.5, -0.5, 1]);
  });

  test('otsu takes the first of two equal splits, and the better of two that differ by one pixel', async () => {
    const third = 70_000;
    for (const [extra, middle] of [
      [0, 255],
      [1, 0],
    ]) {
      const source = paint(3 * third + extra, 1, (x) => [
        ...new Array(3).fill(x < 3 * third ? (x % 3) / 2.55 : 2 / 2.55),
        1,
      ]);
      expect((await reds(kiln.fromPixels(source).otsu())).slice(0, 3)).toEqual([0, middle, 255]);
    }
  });

  test('clahe does not posterise a deep ramp', async () => {
    const ramp = paint(2048, 2, (x) => [...new Array(3).fill(0.4 + x / 65535), 1], 'u16');
    const levels = await reds(kiln.fromPixels(ramp).clahe({ clip: 4, tilesX: 1, tilesY: 1 }));
    expect(new Set(levels).size).toBe(2048);
  });

  test('an image with no visible pixel is left as it is', async () => {
    const clear = kiln.fromPixels(flat(9, 5, [40, 80, 120, 0]));
    for (const image of [clear.clahe(), clear.autoLevels()]) {
      expect(await image.pixels()).toEqual(await clear.pixels());
    }
  });

  test('every blend mode holds at black, white, grey and pure colours', async () => {
    const corner = (i) => [...[1, 3, 9].map((stride) => (Math.floor(i / stride) % 3) / 2), 1];
    const [bottom, top] = [paint(27, 27, (x) => corner(x)), paint(27, 27, (_, y) => corner(y))];
    for (const mode of Object.keys(BLENDS)) {
      const pixels = await kiln
        .fromPixels(bottom)
        .composite({ image: kiln.fromPixels(top), mode })
        .pixels();
      expectPixels(pixels, composite.reference(fromPixels(bottom), { image: fromPixels(top), mode }));
    }
  });

  test('NaN, infinity and huge values spoil only their own pixels', async () => {
    const odd = [Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, 3e38, -3e38, 0.5];
    const colorAt = (x, y) => (y ? [0.2, 0.4, x / 216, 1] : [1, 6, 36, 7].map((by) => odd[Math.floor(x / by) % 6]));
    const image = kiln.fromPixels(paint(216, 2, colorAt, 'f32'));
    const table = await kiln.openLut(Buffer.from(cubeText(randomTable({ cube: { size: 5 } }))));
    const results = [
      image.lut(table),
      image.curves([
        [0, 1],
        [1, 0],
      ]),
      image.clahe(),
      image.otsu(),
      image.autoLevels(),
      image.gamma(2),
      image.exposure(1),
      image.composite({ image, mode: 'hue' }),
      image.flatten(),
    ];
    for (const result of results) {
      expect((await result.pixels()).data.subarray(4 * 216).every(Number.isFinite)).toBe(true);
    }
    expect(new Set(channelOf(await image.flatten().pixels(), 3))).toEqual(new Set([1]));
  });
});

test.each([
  { backend: 'cpu', threads: 3 },
  { backend: 'gpu', memoryBudget: 2 ** 18 },
])('steps that know their place are right in strips and tiles on the $backend', (options) =>
  withEngine(options, async (kiln) => {
    const [source, layer] = [noise(1101, 93, { translucent: true }), noise(1030, 40, { translucent: true, seed: 2 })];
    const image = kiln.fromPixels(source);
    for (const step of [{ op: 'clahe', tilesX: 2, tilesY: 40 }, { op: 'vignette' }]) {
      expectPixels(await image.apply([step]).pixels(), referenceOf(source, [step]));
    }
    const placement = { mode: 'overlay', x: 3, y: 31 };
    const pixels = await image.composite({ ...placement, image: kiln.fromPixels(layer) }).pixels();
    expectPixels(pixels, composite.reference(fromPixels(source), { ...placement, image: fromPixels(layer) }));
  }),
);

test('what is known of an image, that it is grey or opaque, stays true and is kept where it can be', async () => {
  const kiln = await engineFor('cpu');
  const open = (change) => kiln.openLut(Buffer.from(cubeText(sampledCube(3, change))));
  const color = kiln.fromPixels(noise(16, 16, { format: 'f32' }));
  const gray = color.grayscale();
  const cutOut = gray.mask(gray);
  const negative = [
    [0, 1],
    [1, 0],
  ];
  const expected = {
    'gray opaque': [
      gray.hueRotate(50).saturate(3).invert().gamma(2).exposure(1).vibrance(1).vignette().whiteBalance(),
      gray
        .curves(negative)
        .lut(await open((it) => it.toReversed()))
        .clahe()
        .autoLevels()
        .convert('u16'),
      color.threshold(),
      color.otsu(),
      cutOut.flatten('silver'),
      cutOut.composite({ image: gray, mode: 'color' }),
      gray.composite({ image: cutOut, mode: 'hue', x: 3 }),
    ],
    opaque: [
      gray.sepia(),
      gray.whiteBalance(0.1),
      gray.vignette({ color: 'red' }),
      gray.curves({ red: negative }),
      gray.lut(await open(([r, g]) => [r, g, 0])),
      gray.composite(color),
      cutOut.flatten('red'),
    ],
    gray: [
      cutOut,
      cutOut.flatten('#0008'),
      cutOut.composite({ image: gray, x: 1 }),
      cutOut.composite({ image: gray, opacity: 0.5 }),
    ],
  };
  const describe = ({ gray, opaque }) => [gray && 'gray', opaque && 'opaque'].filter(Boolean).join(' ');
  for (const [flags, images] of Object.entries(expected)) {
    for (const image of images) {
      const pixels = await image.pixels();
      const [red, green, blue, alpha] = [0, 1, 2, 3].map((channel) => channelOf(pixels, channel));
      const found = {
        gray: red.every((value, i) => value === green[i] && value === blue[i]),
        opaque: alpha.every((value) => value === (image.format === 'f32' ? 1 : 65535)),
      };
      expect([describe(image.node.type), describe(found)]).toEqual([flags, flags]);
    }
  }
});

test.each([
  [{ op: 'levels', black: 0.5, white: 0.5 }, 'white must be different from black'],
  [{ op: 'levels', white: 235 }, 'white must be a number from'],
  [
    {
      op: 'curves',
      points: [
        [0, 0],
        [255, 255],
      ],
    },
    'in 0..1',
  ],
  [
    {
      op: 'curves',
      red: [
        [0.5, 0],
        [0.5, 1],
      ],
    },
    'each with an input of its own',
  ],
  [{ op: 'whiteBalance', neutral: 'red' }, 'a colour with some red, green and blue'],
  [{ op: 'flatten', background: 'blurple' }, 'background must be a CSS colour'],
  [
    {
      op: 'colorMatrix',
      matrix: [
        [1, 0, 0],
        [0, 1, 0],
        [0, 0, 1],
      ],
    },
    'three rows of [r, g, b, offset]',
  ],
])('refuses %j', async (step, message) => {
  const image = (await engineFor('cpu')).fromPixels(noise(1, 1));
  await expectKilnError(() => image.apply([step]), 'invalid-parameter', message);
});
