// What a pixel function may read beside its own pixel: other images, lists, and its own image between the pixels.
import { expect, test } from 'vitest';
import { pixelFunction } from '../../src/node/index.ts';
import { describeBackends, engineFor, withEngine } from '../support/engines.js';
import { expectKilnError, expectPixels } from '../support/expectations.js';
import { FORMATS, flat, noise, noiseOfChannels } from '../support/images.js';
import { expected, HEAD, readerOf } from './support.js';

const FOLDS = {
  clamp: (i, size) => Math.max(0, Math.min(size - 1, i)),
  wrap: (i, size) => ((i % size) + size) % size,
  mirror: (i, size) => (i < 0 ? FOLDS.mirror(-i, size) : i < size ? i : FOLDS.mirror(2 * size - 2 - i, size)),
  transparent: (i, size) => (i >= 0 && i < size ? i : undefined),
};

function bordered(pixels, border) {
  const at = readerOf(pixels);
  return (x, y) => {
    const [column, row] = [FOLDS[border](x, pixels.width), FOLDS[border](y, pixels.height)];
    return column === undefined || row === undefined ? [0, 0, 0, 0] : at(column, row);
  };
}

/** With colour weighted by alpha. */
function bilinear(at, x, y) {
  const total = [0, 0, 0, 0];
  for (const column of [Math.floor(x), Math.floor(x) + 1]) {
    for (const row of [Math.floor(y), Math.floor(y) + 1]) {
      const color = at(column, row);
      const weight = (1 - Math.abs(x - column)) * (1 - Math.abs(y - row)) * color[3];
      for (const c of [0, 1, 2, 3]) total[c] += weight * (c < 3 ? color[c] : 1);
    }
  }
  return total.map((value, c) => (c < 3 && total[3] > 0 ? value / total[3] : value));
}

const difference = pixelFunction(
  `var other: texture_2d<f32>;
  ${HEAD} { return vec4f(abs(color.rgb - textureLoad(other, position, 0).rgb), 1); }`,
  { name: 'difference' },
);

const differenceOf = (pixels, other) =>
  expected(pixels, (x, y, at) => at(x, y).map((value, c) => (c < 3 ? Math.abs(value - other(x, y)[c]) : 1)));

describeBackends("a pixel function's inputs", (kiln) => {
  test.each(FORMATS)('include a second image in %s, of any layout, and it stays fused', async (format) => {
    const pixels = noise(37, 9);
    for (const channels of [1, 3, 4]) {
      const other =
        channels === 4 ? noise(37, 9, { format, seed: 2 }) : noiseOfChannels(channels, 37, 9, { format, seed: 2 });
      const { rgba = other, ...given } = other;
      const result = await kiln
        .fromPixels(pixels)
        .saturate(1)
        .shade(difference, { other: kiln.fromPixels(given) })
        .pixels();
      expectPixels(result, differenceOf(pixels, readerOf(rgba)));
      expect(kiln.lastProfile.passes.map(({ name }) => name)).toContain('saturate + difference');
    }
  });

  test('may have another size, and the edge is then repeated', async () => {
    const [pixels, other] = [noise(37, 9), noise(5, 20, { seed: 2 })];
    const result = await kiln
      .fromPixels(pixels)
      .shade(difference, { other: kiln.fromPixels(other) })
      .pixels();
    expectPixels(result, differenceOf(pixels, bordered(other, 'clamp')));
  });

  test.each(Object.keys(FOLDS))('are read anywhere, whole and between pixels, through a %s border', async (border) => {
    const effect = pixelFunction(`@border(${border}) var other: texture_2d<f32>;
      @border(${border}) ${HEAD} {
        let at = vec2f(position) * vec2f(1.25, -2.5) + vec2f(-9.125, 12.25);
        switch (position.y % 3) {
          case 0: { return textureLoad(other, 3 * position - vec2i(textureDimensions(other)), 0); }
          case 1: { return sample(other, at); }
          default: { return sample(at); }
        }
      }`);
    const [pixels, other] = [noise(23, 12, { translucent: true }), noise(7, 5, { translucent: true, format: 'u16' })];
    const wanted = expected(pixels, (x, y) =>
      y % 3 === 0
        ? bordered(other, border)(3 * x - 7, 3 * y - 5)
        : bilinear(bordered(y % 3 === 1 ? other : pixels, border), 1.25 * x - 9.125, 12.25 - 2.5 * y),
    );
    expectPixels(
      await kiln
        .fromPixels(pixels)
        .shade(effect, { other: kiln.fromPixels(other) })
        .pixels(),
      wanted,
    );
  });

  test('are sampled no further than a radius, beside other images and lists', async () => {
    const effect = pixelFunction(`var other: texture_2d<f32>; var<uniform> shifts: array<f32, 2>;
      @radius(2) @border(wrap) ${HEAD} {
        let sample = sample(vec2f(position) + vec2f(shifts[position.y % 2], -0.5));
        return (sample + textureLoad(other, position, 0)) / 2;
      }`);
    const [pixels, other] = [noise(21, 6), noise(21, 6, { seed: 2 })];
    const wanted = expected(pixels, (x, y) =>
      bilinear(bordered(pixels, 'wrap'), x + [1.25, -2][y % 2], y - 0.5).map(
        (value, c) => (value + readerOf(other)(x, y)[c]) / 2,
      ),
    );
    const image = kiln.fromPixels(pixels).shade(effect, { other: kiln.fromPixels(other), shifts: [1.25, -7] });
    expectPixels(await image.pixels(), wanted);
  });

  test('give a pixel of the image for a position that is far off, or no number', async () => {
    const effect = pixelFunction(`var other: texture_2d<f32>; var<uniform> zero: f32 = 0;
      ${HEAD} { return (sample(vec2f(1e30, -1 / zero)) + textureLoad(other, vec2i(2147483647, -2147483647), 0)) / 2; }`);
    const image = kiln.fromPixels(flat(5, 2, [10, 20, 30, 255]));
    expect([...(await image.shade(effect, { other: image }).pixels()).data.slice(0, 4)]).toEqual([10, 20, 30, 255]);
  });

  test('include lists of numbers and of vectors, whose last item stands for any past it', async () => {
    const effect = pixelFunction(`const COLORS = 1 + 2;
      var<uniform> palette: array<vec3f, COLORS> = array(vec3f(1, 0, 0), vec3f(0.5), vec3<f32>());
      var<uniform> order: array<i32, 4>; var<uniform> unused: array<vec2u, 1> = array<vec2u, 1>(vec2u(7));
      ${HEAD} { let copy = order; return vec4f(palette[copy[position.x]], 1); }`);
    const colors = async (values) =>
      [...(await kiln.fromPixels(noise(5, 1)).shade(effect, values).pixels()).data].filter((_, i) => i % 4 < 3);
    expect(await colors({ order: [2, 0, 9, 0] })).toEqual([0, 0, 0, 255, 0, 0, 0, 0, 0, 255, 0, 0, 255, 0, 0]);
    const palette = [
      [0, 0.2, 0],
      [0.4, 0, 0],
      [0, 0, 1],
    ];
    const wanted = [102, 0, 0, 0, 0, 255, 0, 51, 0, 0, 0, 255, 0, 0, 255];
    expect(await colors({ order: Int32Array.of(1, 2, 0, -1), palette })).toEqual(wanted);
    expect(await colors({ order: [1, 2, 0, -1], palette: palette.flat() })).toEqual(wanted);
    expect(kiln.lastProfile.pipelinesCompiled).toBe(0);
    expect(effect.parameters.palette).toMatchObject({
      kind: 'list',
      length: 9,
      default: [1, 0, 0, 0.5, 0.5, 0.5, 0, 0, 0],
    });
  });

  test("are taken to the first image's colour space", async () => {
    const image = kiln.fromPixels(flat(3, 1, [200, 60, 30, 255], 'f32'));
    const { data } = await image.shade(difference, { other: image.convert({ colorSpace: 'display-p3' }) }).pixels();
    expect(Math.max(...data.slice(0, 3))).toBeLessThan(1e-3);
  });
});

test.each([
  { backend: 'gpu', memoryBudget: 2 ** 18 },
  { backend: 'cpu', threads: 3 },
])('a second image is cut into tiles with the first (%j)', (options) =>
  withEngine(options, async (kiln) => {
    const size = options.threads ? [1201, 400] : [301, 250];
    const [pixels, other] = [noise(...size), noise(...size, { seed: 2 })];
    const { data } = await kiln
      .fromPixels(pixels)
      .shade(difference, { other: kiln.fromPixels(other) })
      .pixels();
    expect(data.every((value, i) => value === (i % 4 < 3 ? Math.abs(pixels.data[i] - other.data[i]) : 255))).toBe(true);
  }),
);

test('bad inputs are named', async () => {
  const [image, foreign] = await Promise.all(
    ['cpu', 'gpu'].map(async (it) => (await engineFor(it)).fromPixels(noise(1, 1))),
  );
  const listed = pixelFunction(`@range(0, 1) var<uniform> a: array<vec2f, 2>; ${HEAD} { return color; }`);
  const refuses = (action, message) => expectKilnError(action, 'invalid-parameter', message);
  await refuses(() => image.shade(difference), 'difference: other is missing');
  await refuses(() => image.shade(difference, { other: 'b.png' }), 'other must be an image');
  await refuses(() => image.shade(difference, { other: foreign }), 'other belongs to another engine');
  for (const a of [[1, 1, 1], [[1], [1, 1, 1]], [0, 0, 0, 2], 1]) {
    await refuses(
      () => image.shade(listed, { a }),
      'a must be a list of 2 lists of 2, or of 4, each a number from 0 to 1',
    );
  }
  await refuses(
    () => pixelFunction(`${HEAD} { return sample(color.xy); }`, { cpu: () => [] }),
    'a twin cannot read images',
  );
});
