import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromPixels } from '../../reference/image.js';
import * as reference from '../../reference/measurements.js';
import { describeBackends } from '../../support/engines.js';
import { checkProperty } from '../../support/expectations.js';
import { AWKWARD_SIZES, channelOf, FORMATS, flat, grayRow, noise } from '../../support/images.js';

const EVERY_LEVEL = Array.from({ length: 256 }, (_, level) => level);
const CHANNELS = ['red', 'green', 'blue', 'alpha', 'luma'];
const anySize = fc.record({
  width: fc.integer({ min: 1, max: 300 }),
  height: fc.integer({ min: 1, max: 70 }),
  seed: fc.nat(),
});

describeBackends('the classic faults of GPU equalisation', (kiln) => {
  test('values are scaled to bins before they are counted', async () => {
    const { red } = await kiln.fromPixels(grayRow([0, 64, 128, 255])).histogram();
    expect(EVERY_LEVEL.filter((level) => red[level])).toEqual([0, 64, 128, 255]);
  });

  test('no level slips to the next bin, also after a trip through floats', async () => {
    const ramp = kiln.fromPixels(grayRow(EVERY_LEVEL));
    for (const image of [ramp, ramp.saturate(1)]) {
      const { green, luma } = await image.histogram({ channels: ['green', 'luma'] });
      expect([green, luma]).toEqual([new Uint32Array(256).fill(1), new Uint32Array(256).fill(1)]);
      expect(channelOf(await image.equalize().pixels(), 0)).toEqual(EVERY_LEVEL);
    }
  });

  test('the map is scaled back to levels', async () => {
    const image = kiln.fromPixels(grayRow([100, 101, 102, 103]));
    expect(channelOf(await image.equalize().pixels(), 0)).toEqual([0, 85, 170, 255]);
    expect(channelOf(await image.equalize('cdf').pixels(), 0)).toEqual([63, 127, 191, 255]);
  });

  test('counters start from zero on every run', async () => {
    const image = kiln.fromPixels(flat(9, 5, [7, 8, 9, 255]));
    for (let run = 0; run < 5; run++) expect((await image.histogram()).red[7]).toBe(45);
  });

  test('no pixel past the edge is counted, and none inside it is left out', async () => {
    for (const [width, height] of [...AWKWARD_SIZES, [255, 3], [256, 4], [257, 5], [1025, 9]]) {
      const { blue } = await kiln.fromPixels(flat(width, height, [1, 2, 3, 255])).histogram();
      expect([blue[3], blue.reduce((a, b) => a + b)]).toEqual([width * height, width * height]);
    }
  });

  test('a channel of one value is left alone', async () => {
    const source = flat(5, 3, [10, 200, 30, 255]);
    expect(await kiln.fromPixels(source).equalize().pixels()).toEqual(source);
  });
});

describeBackends('histograms and statistics', (kiln) => {
  test('every bin is exact at any size', () =>
    checkProperty(anySize, async ({ width, height, seed }) => {
      const source = noise(width, height, { translucent: true, seed });
      const counted = await kiln.fromPixels(source).histogram({ channels: CHANNELS });
      for (const channel of CHANNELS)
        expect(counted[channel]).toEqual(reference.histogram(fromPixels(source), channel));
    }));

  test.each(FORMATS)('%s is binned evenly into any number of bins', async (format) => {
    const source = noise(67, 33, { format, translucent: true });
    for (const bins of [1, 10, 4096]) {
      const { red, luma } = await kiln.fromPixels(source).histogram({ channels: ['red', 'luma'], bins });
      expect(red).toEqual(reference.histogram(fromPixels(source), 'red', bins));
      expect(luma).toEqual(reference.histogram(fromPixels(source), 'luma', bins));
    }
  });

  test.each(FORMATS)('statistics of %s match float64', async (format) => {
    for (const [width, height] of [...AWKWARD_SIZES, [701, 401]]) {
      const source = noise(width, height, { format, translucent: width > 1 });
      const { meanLuminance, ...channels } = reference.stats(fromPixels(source));
      const measured = await kiln.fromPixels(source).stats();
      expect(measured.meanLuminance).toBeCloseTo(meanLuminance, 5);
      for (const [name, wanted] of Object.entries(channels)) {
        for (const key in wanted) expect(measured[name][key], `${name} ${key}`).toBeCloseTo(wanted[key], 5);
      }
    }
  });

  test('a flat image has no deviation, and a clear one has no counts', async () => {
    expect((await kiln.fromPixels(flat(301, 203, [200, 0, 0, 255])).stats()).red).toEqual({
      min: 200 / 255,
      max: 200 / 255,
      mean: 200 / 255,
      deviation: 0,
    });
    const clear = kiln.fromPixels(flat(5, 5, [9, 9, 9, 0]));
    expect((await clear.histogram()).red).toEqual(new Uint32Array(256));
    expect((await clear.stats()).red).toEqual({ min: 0, max: 0, mean: 0, deviation: 0 });
  });
});
