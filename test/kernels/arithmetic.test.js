// What every-operation.test.js leaves out: exact round trips, ties, floats outside 0..1, fusion and bad input.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clamped, fromPixels } from '../reference/image.js';
import { combine, FORMULAS, inRange, mix } from '../reference/operations/arithmetic.js';
import { invert, saturate } from '../reference/operations/color.js';
import { resize } from '../reference/operations/resize.js';
import { describeBackends, engineFor, withEngine } from '../support/engines.js';
import { checkProperty, expectKilnError, expectPixels } from '../support/expectations.js';
import { channelOf, FORMATS, flat, grayRow, noise, noiseOfChannels, paint } from '../support/images.js';

const floatGrays = (values) => paint(values.length, 1, (x) => [values[x], values[x], values[x], 1], 'f32');

describeBackends('arithmetic', (kiln) => {
  test.each(FORMATS)('joinChannels undoes channel exactly on %s', async (format) => {
    const source = noise(1031, 3, { format, translucent: true });
    const [red, green, blue, alpha] = ['red', 'green', 'blue', 'alpha'].map((it) =>
      kiln.fromPixels(source).channel(it),
    );
    expect(await red.joinChannels({ green, blue, alpha }).pixels()).toEqual(source);
    // Greys that come as RGBA are not known to be grey.
    const again = kiln.fromPixels(await green.pixels());
    const opaque = source.data.map((value, i) => (i % 4 === 3 ? { u8: 255, u16: 65535, f32: 1 }[format] : value));
    expect((await red.joinChannels({ green: again, blue }).pixels()).data).toEqual(opaque);
  });

  test.each(Object.keys(FORMULAS))('%s is right for every pair of 8-bit levels', async (mode) => {
    const a = paint(256, 256, (x, y) => [x / 255, y / 255, 0, x / 255]);
    const b = paint(256, 256, (x, y) => [y / 255, x / 255, x / 255, 0]);
    const pixels = await kiln
      .fromPixels(a)
      .combine({ image: kiln.fromPixels(b), mode })
      .pixels();
    // Only a quotient can lie half way between two levels.
    expectPixels(pixels, combine.reference(fromPixels(a), { image: fromPixels(b), mode }), {
      exact: mode !== 'divide',
    });
  });

  test('floats are not clamped, and a division by 0 gives 0', async () => {
    const as = [-3, 0, 0.25, 7, 1000, 5, 0];
    const bs = [2, -4, 1e-3, -0.5, 3000, 0, 0];
    for (const [mode, formula] of Object.entries(FORMULAS)) {
      const image = kiln.fromPixels(floatGrays(as)).combine({ image: kiln.fromPixels(floatGrays(bs)), mode });
      for (const [i, value] of channelOf(await image.pixels(), 0).entries()) {
        const wanted = formula(as[i], bs[i]);
        expect(Math.abs(value - wanted), `${as[i]} ${mode} ${bs[i]}`).toBeLessThanOrEqual(1e-6 * Math.abs(wanted));
      }
    }
  });

  test('an image can be combined with itself', async () => {
    const image = kiln.fromPixels(noise(9, 5)).boxBlur(1);
    expect(await image.combine({ image, mode: 'difference' }).pixels()).toEqual(flat(9, 5, [0, 0, 0, 255]));
  });

  test('the ends of a mix are its two images, hidden colours included', async () => {
    const [a, b] = [1, 2].map((seed) => noise(1031, 2, { translucent: true, seed }));
    const [first, image] = [a, b].map((pixels) => kiln.fromPixels(pixels));
    const [black, white] = [0, 255].map((level) => kiln.fromPixels(flat(1031, 2, [level, level, level, 255])));
    expect(await first.mix({ image, mask: black }).pixels()).toEqual(a);
    expect(await first.mix({ image, mask: white }).pixels()).toEqual(b);
    expect(await first.mix({ image, amount: 0 }).pixels()).toEqual(a);
    expect(await first.mix(image).pixels()).toEqual(b);
  });

  test('steps fuse into one pass, which clamps between them', async () => {
    const [a, b] = [1, 2].map((seed) => noise(31, 17, { seed }));
    const [image, other] = [kiln.fromPixels(b), fromPixels(b)];
    const chain = kiln
      .fromPixels(a)
      .saturate(1.5)
      .combine({ image, mode: 'add' })
      .mix({ image, amount: 0.25 })
      .invert();
    const sum = combine.reference(clamped(saturate.reference(fromPixels(a), { amount: 1.5 })), {
      image: other,
      mode: 'add',
    });
    expectPixels(
      await chain.pixels(),
      invert.reference(mix.reference(clamped(sum), { image: other, amount: 0.25 }), {}),
    );
    const longer = chain.joinChannels({ red: image, alpha: image }).inRange({ min: [0, 0, 0], max: [1, 1, 0.5] });
    expect(longer.channel('red').explain().passes).toHaveLength(1);
  });

  test('more images than one shader can bind are all added', async () => {
    const sum = [1, 2, 3, 4, 5, 6, 7, 8, 9]
      .map((level) => kiln.fromPixels(grayRow([level])))
      .reduce((total, image) => total.combine({ image, mode: 'add' }));
    expect(channelOf(await sum.pixels(), 0)).toEqual([45]);
  });

  test('a range takes in the colours that lie on its ends', async () => {
    // Each row has a channel at each level beside two near neighbours, or two far ones.
    const colors = paint(256, 24, (x, y) => {
      const gap = [1, 2, 5, 60][y % 4];
      const levels = [x, Math.max(0, x - gap), Math.max(0, x - gap * (y % 8 < 4 ? 1 : 2))];
      return [0, 1, 2].map((i) => levels[(i + (y >> 3)) % 3] / 255).concat(1);
    });
    const sorted = (part) => fc.tuple(part, part).map((pair) => pair.sort((a, b) => a - b));
    const levels = sorted(fc.nat(255).map((it) => it / 255));
    const hue = fc.nat(12).map((it) => 30 * it);
    const ranges = fc.oneof(
      fc.tuple(fc.constant('rgb'), levels, levels, levels),
      fc.tuple(fc.constant('hsv'), fc.tuple(hue, hue), sorted(fc.nat(10).map((it) => it / 10)), levels),
      fc.tuple(fc.constant('hsv'), fc.tuple(hue, hue), fc.constant([0, 1]), fc.constant([0, 1])),
    );
    const [image, reference] = [kiln.fromPixels(colors), fromPixels(colors)];
    const check = async ([space, ...ends]) => {
      const range = { space, min: ends.map(([min]) => min), max: ends.map(([, max]) => max) };
      expectPixels(await image.inRange(range).pixels(), inRange.reference(reference, range), { exact: true });
    };
    await checkProperty(ranges, check, 40);
  });

  test('a range on floats may leave 0..1', async () => {
    const image = kiln.fromPixels(floatGrays([-2.1, -2, 0.3, 40, 40.1]));
    const marked = image.inRange({ min: [-2, -2, -2], max: [40, 40, 40] });
    expect(channelOf(await marked.pixels(), 0)).toEqual([0, 1, 1, 1, 0]);
  });

  test('without antialiasing, bilinear mixes only the two pixels round each centre', async () => {
    const row = kiln.fromPixels(grayRow([255, 10, 30, 255, 0, 100, 200, 0]));
    const shrunk = row.resize({ width: 2, height: 1, fit: 'fill', filter: 'bilinear', antialias: false });
    expect(channelOf(await shrunk.pixels(), 0)).toEqual([20, 150]);
  });

  test.each([
    ['bilinear', 47, 31, noise(301, 203)],
    ['bilinear', 5, 3, noiseOfChannels(1, 1201, 95)],
    ['bicubic', 33, 90, noiseOfChannels(3, 301, 203)],
    ['bicubic', 20, 7, noise(150, 99, { format: 'f32', translucent: true })],
    ['lanczos3', 70, 9, noise(61, 203, { format: 'u16' })],
  ])('%s to %i×%i without antialiasing', async (filter, width, height, source) => {
    const parameters = { width, height, fit: 'fill', filter, antialias: false };
    const expected = resize.reference(fromPixels(source.rgba ?? source), parameters);
    expectPixels(await kiln.fromPixels(source).resize(parameters).pixels(), expected, { weighted: true });
  });
});

test('a resize without antialiasing is right in GPU tiles', () =>
  withEngine({ backend: 'gpu', memoryBudget: 2 ** 17 }, async (small) => {
    const source = noise(451, 303);
    const parameters = { width: 60, height: 41, fit: 'fill', filter: 'bilinear', antialias: false };
    const image = small.fromPixels(source).resize(parameters);
    expect(image.explain().passes[0].tiling).toMatch('in tiles');
    expectPixels(await image.pixels(), resize.reference(fromPixels(source), parameters));
  }));

const kiln = await engineFor('cpu');
const [image, other] = [3, 4].map((height) => kiln.fromPixels(noise(5, height)));
const ALL = { min: [0, 0, 0], max: [1, 1, 1] };

test.each([
  [{ op: 'combine', image: other, mode: 'add' }, /combine: image must be 5×3.* got 5×4/],
  [{ op: 'combine', image }, 'mode is missing'],
  [{ op: 'mix', image: other }, /mix: image must be 5×3.* got 5×4/],
  [{ op: 'mix', image, mask: other }, /mix: mask must be 5×3.* got 5×4/],
  [{ op: 'joinChannels', green: image, blue: other }, /joinChannels: blue must be 5×3.* got 5×4/],
  [{ op: 'joinChannels' }, 'red, green, blue or alpha, got none'],
  [{ op: 'channel', name: 'r' }, 'one of red, green, blue, alpha'],
  [{ op: 'inRange', ...ALL, min: [0, 0] }, 'min must be three numbers, got [0,0]'],
  [{ op: 'inRange', ...ALL, max: [1, Number.NaN, 1] }, 'max must be three numbers'],
  [{ op: 'inRange', ...ALL, max: [1, 200, 1] }, 'the green of max must be from 0 to 1, got 200'],
  [{ op: 'inRange', ...ALL, min: [-20, 0, 0], space: 'hsv' }, 'the hue of min must be from 0 to 360, got -20'],
  [{ op: 'inRange', min: [0, 0, 0.6], max: [1, 1, 0.5] }, 'the blue of min must be at most that of max, 0.5, got 0.6'],
])('bad input %# is named', (step, message) =>
  expectKilnError(() => image.apply([step]), 'invalid-parameter', message),
);
