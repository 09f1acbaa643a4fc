import fc from 'fast-check';
import { expect, test } from 'vitest';
import { engineFor, spyOnDevice } from '../support/engines.js';
import { checkProperty } from '../support/expectations.js';

const kiln = await engineFor('gpu');

/** Large enough to go in several chunks. From the row `clearFrom` on, it is not opaque. */
function frameOf({ width, height, seed, clearFrom = height }) {
  const words = Uint32Array.from({ length: width * height }, (_, i) => {
    const alpha = i < clearFrom * width ? 255 : 128;
    return (alpha << 24) | (Math.imul(i + seed, 2654435761) >>> 8);
  });
  return { width, height, data: new Uint8ClampedArray(words.buffer) };
}

async function expectInverted(image, { data }) {
  const { data: got } = await image.invert().pixels();
  expect(got.findIndex((level, i) => level !== (i % 4 === 3 ? data[i] : 255 - data[i]))).toBe(-1);
}

test('sources arrive whole, in whatever order they are made and used', () => {
  const source = fc.record({
    width: fc.integer({ min: 700, max: 707 }),
    height: fc.integer({ min: 1200, max: 3200 }),
    seed: fc.nat(),
    clearFrom: fc.nat(4500),
    copy: fc.boolean(),
  });
  return checkProperty(
    fc.tuple(fc.array(source, { minLength: 1, maxLength: 2 }), fc.boolean()),
    async ([sources, reversed]) => {
      const frames = sources.map(frameOf);
      const checks = frames.map((frame, i) => [kiln.fromPixels(frame, { copy: sources[i].copy }), frame]);
      for (const check of reversed ? checks.toReversed() : checks) await expectInverted(...check);
    },
    6,
  );
});

test('an array that is filled again gives its new pixels, though an unused image was made of its old ones', async () => {
  const [frame, next] = [1, 2].map((seed) => frameOf({ width: 800, height: 600, seed }));
  await expectInverted(kiln.fromPixels(frame), frame);
  kiln.fromPixels(frame, { copy: false });
  frame.data.set(next.data);
  await expectInverted(kiln.fromPixels(frame, { copy: false }), next);
});

test('a source whose alpha is looked at is staged meanwhile, and goes in one submission', async () => {
  const frame = frameOf({ width: 1500, height: 1000, seed: 3 });
  await expectInverted(kiln.fromPixels(frame), frame);
  const encoders = spyOnDevice(kiln.device, ['createCommandEncoder']);
  await expectInverted(kiln.fromPixels(frame), frame);
  expect(encoders.filter(({ descriptor }) => descriptor.label.startsWith('uploading'))).toHaveLength(1);
});
