import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkProperty, expectKilnError } from '../../support/expectations.js';
import { FORMATS, FULL_SCALE, noise } from '../../support/images.js';
import { kiln } from '../files/support.js';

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
