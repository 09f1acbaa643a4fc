import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fromPixels, luma, pixelAt } from '../../reference/image.js';
import { describeBackends, withEngine } from '../../support/engines.js';
import { checkProperty, expectKilnError } from '../../support/expectations.js';
import { AWKWARD_SIZES, FORMATS, FULL_SCALE, noise } from '../../support/images.js';
import { kiln, largestGap } from '../files/support.js';

describe('fromPixels', () => {
  test('takes any channels, stride and format', () => {
    const side = fc.integer({ min: 1, max: 7 });
    const shape = fc.tuple(
      side,
      side,
      fc.integer({ min: 1, max: 4 }),
      fc.nat(3),
      fc.constantFrom(...FORMATS),
      fc.boolean(),
    );
    const holds = async ([width, height, channels, padding, format, copy]) => {
      const pitch = width * channels + padding;
      // The last row needs no padding.
      const data = noise(pitch, height, { format, translucent: true }).data.subarray(1, 1 + pitch * height - padding);
      const stride = pitch * data.BYTES_PER_ELEMENT;
      const wanted = Array.from({ length: width * height }, (_, i) => {
        const start = Math.floor(i / width) * pitch + (i % width) * channels;
        const values = Array.from(data.subarray(start, start + channels));
        const alpha = channels % 2 ? FULL_SCALE[format] : values.pop();
        return [values[0], values[1] ?? values[0], values[2] ?? values[0], alpha];
      });
      const pixels = await kiln.fromPixels({ width, height, channels, stride, data }, { copy }).pixels();
      expect(Array.from(pixels.data)).toEqual(wanted.flat());
    };
    return checkProperty(shape, holds, 200);
  });

  test.each([
    [{ data: new Uint8Array(12) }, 'length of 16 for 2×2 RGBA, got 12; for RGB, give channels: 3'],
    [{ channels: 1 }, 'length of 4 for 2×2 grey, got 16'],
    [{ channels: 5 }, 'channels must be 1, 2, 3 or 4, got 5'],
    [{ stride: 7 }, 'from 8 up'],
    [{ stride: '8' }, 'got "8"'],
    [{ stride: 9 }, 'at least 17'],
    [{ stride: 17, data: new Uint16Array(99) }, 'a multiple of 2'],
  ])('refuses %o', (fields, message) =>
    expectKilnError(() => kiln.fromPixels({ ...noise(2, 2), ...fields }), 'invalid-pixels', message),
  );
});

function referenceTensor(pixels, { layout = 'chw', channels = 'rgb', mean = 0, deviation = 1 }) {
  const image = fromPixels(pixels);
  const { width, height } = image;
  const count = channels === 'gray' ? 1 : channels.length;
  const data = new Float64Array(width * height * count);
  for (let i = 0; i < width * height; i++) {
    const color = pixelAt(image, i % width, Math.floor(i / width));
    for (let c = 0; c < count; c++) {
      const value = channels === 'gray' ? luma(color) : color['rgba'.indexOf(channels[c])];
      const at = layout === 'chw' ? c * width * height + i : i * count + c;
      data[at] = (value - (mean[c] ?? mean)) / (deviation[c] ?? deviation);
    }
  }
  return { data, dims: layout === 'chw' ? [1, count, height, width] : [1, height, width, count] };
}

const IMAGENET = { mean: [0.485, 0.456, 0.406], deviation: [0.229, 0.224, 0.225] };

describeBackends('toTensor', (engine) => {
  async function expectTensor(pixels, options) {
    const { type, data, dims } = await engine.fromPixels(pixels).toTensor(options);
    const wanted = referenceTensor(pixels, options);
    expect([type, data.constructor, dims]).toEqual(['float32', Float32Array, wanted.dims]);
    expect(largestGap(data, wanted.data)).toBeLessThan(1e-5);
  }

  test.each([
    {},
    IMAGENET,
    { ...IMAGENET, layout: 'hwc', channels: 'bgr' },
    { layout: 'hwc', channels: 'rgba', mean: 0.5, deviation: Float32Array.of(0.5, 1, 2, 4) },
    { channels: 'gray' },
  ])('%o', async (options) => {
    for (const format of FORMATS) {
      for (const size of [...AWKWARD_SIZES, [8, 3]])
        await expectTensor(noise(...size, { format, translucent: true }), options);
    }
  });

  test('is whole where the work is shared out', () => expectTensor(noise(3001, 131), { ...IMAGENET, layout: 'hwc' }));

  test('fills a batch in one run', async () => {
    const sources = [1, 2].map((seed) => noise(8, 5, { seed }));
    const batch = new Float32Array(2 * 120);
    const [first, second] = sources.map((pixels, i) =>
      engine.fromPixels(pixels).toTensor({ into: batch.subarray(120 * i, 120 * (i + 1)) }),
    );
    await engine.run({ first, second });
    expect(
      largestGap(
        batch,
        sources.flatMap((pixels) => [...referenceTensor(pixels, {}).data]),
      ),
    ).toBeLessThan(1e-6);
  });
});

test('toTensor works in tiles on a GPU with little memory', () =>
  withEngine({ backend: 'gpu', memoryBudget: 2 ** 16 }, async (small) => {
    const pixels = noise(2503, 5);
    for (const layout of ['chw', 'hwc']) {
      const { data } = await small.fromPixels(pixels).toTensor({ layout });
      expect(largestGap(data, referenceTensor(pixels, { layout }).data)).toBeLessThan(1e-6);
    }
  }));

test.each([
  [{ layout: 'nchw' }, 'chw, hwc'],
  [{ mean: [1, 2] }, 'one number, or 3'],
  [{ mean: [] }, 'one number, or 3'],
  [{ mean: Number.NaN }, 'mean'],
  [{ deviation: [1, 0, 1] }, 'deviation'],
  [{ into: new Float32Array(5) }, '12 for 1×3×2×2'],
  [{ into: new Uint8Array(12) }, 'a Float32Array'],
])('toTensor refuses %o', (options, message) =>
  expectKilnError(() => kiln.fromPixels(noise(2, 2)).toTensor(options), 'invalid-parameter', message),
);

test('one translucent pixel is noticed wherever it lies, with a copy or without', async () => {
  const [width, height] = [333, 401];
  const data = new Uint8Array(1 + 4 * width * height).fill(255).subarray(1);
  const isOpaque = (copy) => kiln.fromPixels({ width, height, data }, { copy }).node.type.opaque;
  expect([true, false].map(isOpaque)).toEqual([true, true]);
  await checkProperty(
    fc.oneof(fc.nat(width * height - 1), fc.constantFrom(0, 8191, 8192, width * height - 1)),
    async (pixel) => {
      data[4 * pixel + 3] = 254;
      expect([true, false].map(isOpaque)).toEqual([false, false]);
      data[4 * pixel + 3] = 255;
    },
    100,
  );
});
