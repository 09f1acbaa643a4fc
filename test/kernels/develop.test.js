// What the formulas are for. every-operation.test.js holds the kernels to the formulas themselves.
import { expect, test } from 'vitest';
import { landscape } from '../../src/samples/landscape.ts';
import { convertImage } from '../reference/color-spaces.js';
import { fromPixels } from '../reference/image.js';
import { findMismatch } from '../support/compare.js';
import { describeBackends, engineFor } from '../support/engines.js';
import { specs } from '../support/first-cases.js';
import { channelOf, FORMATS, noise, paint, seededRandom } from '../support/images.js';

const EXTREMES = [
  { op: 'tone', shadows: 1, highlights: -1 },
  { op: 'tone', shadows: -1, highlights: 1 },
  { op: 'clarity', amount: 1 },
  { op: 'clarity', amount: -1 },
  { op: 'dehaze', amount: 1 },
];
const MIXER = { op: 'colorMixer', blue: [1, -0.5, -1], green: [-1, 0.5, 1], orange: [0.5, 0.5, 0] };
const gray = (value) => [value, value, value, 1];
const spread = (values) => Math.max(...values) - Math.min(...values);
const deviation = (values) => {
  const mean = values.reduce((sum, it) => sum + it) / values.length;
  return Math.sqrt(values.reduce((sum, it) => sum + (it - mean) ** 2, 0) / values.length);
};

describeBackends('developing', (kiln) => {
  test('a picture with the whole grid of cells meets the formulas, on floats far outside 0..1', async () => {
    const photo = fromPixels(landscape(330, 50));
    const source = paint(
      330,
      50,
      (x, y) => [0, 1, 2].map((c) => 2 * photo.data[4 * (330 * y + x) + c] - 0.3).concat(1),
      'f32',
    );
    for (const { op, ...parameters } of [
      EXTREMES[0],
      EXTREMES[2],
      EXTREMES[4],
      MIXER,
      { op: 'grain', amount: 1, size: 9 },
    ]) {
      const pixels = await kiln.fromPixels(source)[op](parameters).pixels();
      expect(findMismatch(pixels, specs[op].reference(fromPixels(source), parameters)), op).toBeUndefined();
    }
  });

  test('colorMixer finds hues by the primaries of Display P3', async () => {
    const { op, ...mixer } = MIXER;
    const source = noise(31, 17, { format: 'f32' });
    const pixels = await kiln
      .fromPixels({ ...source, colorSpace: 'display-p3' })
      .colorMixer(mixer)
      .pixels();
    expect(findMismatch(pixels, specs.colorMixer.reference(fromPixels(source), mixer, 'display-p3'))).toBeUndefined();
  });

  test('a pixel that is not finite spoils no other', async () => {
    const source = paint(
      64,
      48,
      (x, y) => gray(x === 9 && y === 9 ? Number.NaN : x === 40 && y === 9 ? Infinity : 0.3),
      'f32',
    );
    for (const step of [EXTREMES[0], EXTREMES[4]]) {
      const { data } = await kiln.fromPixels(source).apply([step]).pixels();
      expect(channelOf({ data }, 0).filter((it) => !Number.isFinite(it)).length).toBeLessThanOrEqual(2);
    }
  });
});

const kiln = await engineFor('cpu');
const applied = (source, step) => kiln.fromPixels(source).apply([step]).pixels();

test.each(FORMATS)('each is the identity at 0, on %s', async (format) => {
  const source = noise(31, 17, { format, translucent: true });
  for (const op of ['tone', 'clarity', 'dehaze', 'colorMixer', 'grain']) {
    expect((await applied(source, { op })).data, op).toEqual(source.data);
  }
});

test.each(EXTREMES)('%j leaves no halo beside a strong edge', async (step) => {
  const row = channelOf(
    await applied(
      paint(601, 8, (x) => gray(x < 300 ? 0.15 : 0.75)),
      step,
    ),
    0,
  ).slice(0, 601);
  expect(spread(row.slice(0, 300))).toBeLessThanOrEqual(2);
  expect(spread(row.slice(300))).toBeLessThanOrEqual(2);
});

test('with any sliders, a ramp of greys stays in order, and only black is black', async () => {
  const random = seededRandom(5);
  const slider = () => Math.max(-1, Math.min(1, 3 * random() - 1.5));
  const ramp = paint(1024, 4, (x) => gray(x / 1023), 'f32');
  for (let i = 0; i < 30; i++) {
    const tones = { op: 'tone', highlights: slider(), shadows: slider(), whites: slider(), blacks: slider() };
    for (const step of [tones, { op: 'clarity', amount: slider() }, { op: 'dehaze', amount: slider() }]) {
      const row = channelOf(await applied(ramp, step), 0).slice(0, 1024);
      expect(
        row.findIndex((it, x) => x > 0 && !(it > row[x - 1] && it > 0)),
        JSON.stringify(step),
      ).toBe(-1);
    }
  }
});

test('lifted shadows keep the contrast of their detail, which a curve would flatten', async () => {
  const stripes = paint(512, 16, (x) => gray(x & 8 ? 0.28 : 0.24), 'f32');
  const middle = channelOf(await applied(stripes, { op: 'tone', shadows: 1 }), 0).slice(200, 300);
  expect(Math.min(...middle)).toBeGreaterThan(0.35);
  expect(spread(middle)).toBeGreaterThan(0.04);
});

test('highlights bring values above 1 back, in order', async () => {
  const values = [0.9, 1, 1.3, 2, 8];
  const row = channelOf(
    await applied(
      paint(5, 1, (x) => gray(values[x]), 'f32'),
      { op: 'tone', highlights: -1 },
    ),
    0,
  );
  expect(row).toEqual(row.toSorted());
  expect(new Set(row).size).toBe(5);
  expect(row[4]).toBeLessThan(1);
});

test('dehaze takes a hazy picture most of the way back', async () => {
  const clear = paint(
    128,
    96,
    (x, y) => (y < 20 ? gray(0.85) : [0.05 + (x % 16) / 40, 0.1 + (y % 12) / 30, 0.03, 1]),
    'f32',
  );
  const hazy = { ...clear, data: clear.data.map((it, i) => (i % 4 === 3 ? 1 : 0.6 * it + 0.4 * 0.85)) };
  const error = ({ data }) => data.reduce((sum, it, i) => sum + Math.abs(it - clear.data[i]), 0);
  expect(error(await applied(hazy, { op: 'dehaze', amount: 1 }))).toBeLessThan(0.5 * error(hazy));
});

test('a preview looks like the full picture', async () => {
  const full = kiln.fromPixels(landscape(1200, 800));
  const small = (image) => image.resize({ width: 300, filter: 'area' });
  for (const step of [...EXTREMES, MIXER]) {
    const [preview, shrunk] = await Promise.all([
      small(full).apply([step]).pixels(),
      small(full.apply([step])).pixels(),
    ]);
    const error = preview.data.reduce((sum, it, i) => sum + Math.abs(it - shrunk.data[i]), 0);
    expect(error / (3 * 300 * 200), JSON.stringify(step)).toBeLessThan(1);
  }
});

test.each([0.6, 2, 12])(
  'grain of size %d is as strong in a preview as in the full picture when shrunk',
  async (size) => {
    const field = (side) => kiln.fromPixels(paint(side, side / 4, () => gray(0.5), 'f32')).grain({ amount: 1, size });
    const preview = deviation(channelOf(await field(400).pixels(), 0));
    const shrunk = deviation(channelOf(await field(2000).resize({ width: 400, filter: 'area' }).pixels(), 0));
    expect(preview / shrunk).toBeGreaterThan(0.85);
    expect(preview / shrunk).toBeLessThan(1.15);
  },
);

test('linear light gets the same look as sRGB', async () => {
  const source = noise(31, 17, { format: 'f32' });
  const linear = kiln.fromPixels(source).convert({ colorSpace: 'srgb-linear' });
  for (const { op, ...parameters } of [EXTREMES[0], EXTREMES[2], EXTREMES[4], MIXER]) {
    const expected = convertImage(specs[op].reference(fromPixels(source), parameters), 'srgb', 'srgb-linear');
    expect(findMismatch(await linear[op](parameters).pixels(), expected), op).toBeUndefined();
  }
});

test('a live slider runs one pass', async () => {
  const live = kiln.live(kiln.fromPixels(landscape(90, 60)), [{ op: 'tone', shadows: 0.2 }]);
  await live.image.pixels();
  live.steps[0].set({ shadows: 0.3, whites: 0.1 });
  expect(live.image.explain().passes).toHaveLength(1);
  live.dispose();
});
