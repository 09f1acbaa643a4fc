import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pixelFunction } from '../../../src/node/index.ts';
import { drawn } from '../../reference/draw.js';
import { fromPixels } from '../../reference/image.js';
import { saturate } from '../../reference/operations/color.js';
import { plainDevice, plainEngine, withEngine } from '../../support/engines.js';
import { checkProperty, expectKilnError, expectPixels } from '../../support/expectations.js';
import { FORMATS, flat, noise, paint } from '../../support/images.js';
import { TextureCanvas } from '../../support/texture-canvas.js';

async function shown(image, [width, height], options) {
  const canvas = new TextureCanvas(width, height);
  await image.draw(canvas, options);
  return canvas.read();
}

function filling(image, size) {
  return drawn(image, size, [0, 0, ...size]);
}

test.each(FORMATS)('draws %s images of any size at any scale, through their last run', async (format) => {
  const kiln = await plainEngine();
  const size = fc.tuple(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 40 }));
  await checkProperty(fc.tuple(size, size), async ([from, to]) => {
    const source = noise(...from, { format, translucent: true });
    const expected = filling(saturate.reference(fromPixels(source), { amount: 3 }), to);
    expectPixels(await shown(kiln.fromPixels(source).saturate(3), to, { fit: 'fill' }), expected);
    expect(kiln.lastProfile).toMatchObject({ passes: [{ name: 'saturate + draw' }], bytesDownloaded: 0 });
  });
});

test('an opaque image drawn at its own size is exact', async () => {
  const source = noise(263, 11);
  expect(await shown((await plainEngine()).fromPixels(source), [1, 1], { size: 'image' })).toEqual(source);
});

test("a pixel function runs in the fragment shader, on the image's positions and not the canvas's", async () => {
  const kiln = await plainEngine();
  const ramp = pixelFunction('fn pixel(c: vec4f, at: vec2i) -> vec4f { return vec4f(vec2f(at) / 16, c.b, 1); }');
  const live = kiln.live(kiln.fromPixels(flat(16, 8, [0, 0, 255, 255])), [(image) => image.shade(ramp)]);
  const expected = fromPixels(paint(16, 8, (x, y) => [x / 16, y / 16, 1, 1], 'f32'));
  expectPixels(await shown(live, [6, 3]), filling(expected, [6, 3]));
  expect(kiln.lastProfile.passes).toHaveLength(1);
});

test("a broken pixel function fails at the user's own line, and leaves the last picture", async () => {
  const image = (await plainEngine()).fromPixels(flat(2, 2, [1, 2, 3, 255]));
  const canvas = new TextureCanvas(2, 2);
  await image.draw(canvas);
  const broken = pixelFunction('fn pixel(c: vec4f, at: vec2i) -> vec4f {\n  return c.rgb;\n}');
  await expectKilnError(() => image.shade(broken).draw(canvas, { size: 'keep' }), 'shader-error', /line 2\b|:2:/);
  expect(await canvas.read()).toEqual(flat(2, 2, [1, 2, 3, 255]));
});

test('a run too long for one shader is stored first', async () => {
  const source = noise(5, 3);
  const steps = Array.from({ length: 33 }, (_, i) => ({ op: 'saturate', amount: i === 32 ? 0 : 1 }));
  const expected = saturate.reference(fromPixels(source), { amount: 0 });
  expectPixels(await shown((await plainEngine()).fromPixels(source).apply(steps), [5, 3]), expected);
});

test('a thumbnail of a far larger image samples it evenly', async () => {
  const source = paint(1000, 2, (x) => [x / 999, 0.4, 0, 1]);
  const pixels = await shown((await plainEngine()).fromPixels(source), [3, 1], { fit: 'fill' });
  expectPixels(pixels, filling(fromPixels(source), [3, 1]), { tolerance: 1.5 / 255 });
});

test('an image that does not fit the device is fitted in tiles', () =>
  withEngine({ backend: 'gpu', memoryBudget: 2 ** 17 }, async (kiln) => {
    const source = noise(200, 100);
    const image = kiln.fromPixels(source);
    expectPixels(await shown(image, [30, 25]), drawn(fromPixels(source), [30, 25], [0, 5, 30, 15]));
    const region = { x: -90, y: 0, width: 9, height: 9 };
    expect(await shown(image, [4, 4], { region })).toEqual(flat(4, 4, [0, 0, 0, 0]));
  }));

test('a card with few fragment units fits a large image in a compute pass, to the same picture', async () => {
  const device = await plainDevice();
  Object.defineProperty(device, 'adapterInfo', { value: { device: 'nvidia-h100-80gb-hbm3', isFallbackAdapter: true } });
  await withEngine({ device, profile: true }, async (kiln) => {
    // Each pixel of the small image becomes a block of 50 by 50.
    const small = noise(30, 15, { translucent: true });
    const blocks = kiln.fromPixels(small).resize({ width: 1500, filter: 'nearest' }).keep();
    await blocks.ready();
    const expected = drawn(saturate.reference(fromPixels(small), { amount: 3 }), [30, 21], [0, 3, 30, 15]);
    expectPixels(await shown(blocks.saturate(3), [30, 21]), expected);
    expect(kiln.lastProfile.pipelinesCompiled).toBe(2);
  });
  device.destroy();
});

test('changes that come faster than frames are merged, and the last one wins', async () => {
  const frames = [];
  await withEngine({ backend: 'gpu', profile: (profile) => frames.push(profile) }, async (kiln) => {
    const source = noise(8, 4);
    const live = kiln.live(kiln.fromPixels(source), [{ op: 'saturate', amount: 1 }]);
    const canvas = new TextureCanvas(8, 4);
    const draws = [];
    for (let i = 1; i <= 50; i++) {
      live.steps[0].set({ amount: i / 25 });
      draws.push(live.draw(canvas));
      // From here on the first frame is under way.
      if (i >= 10) await Promise.resolve();
    }
    await Promise.all(draws);
    expect(frames).toHaveLength(2);
    expectPixels(await canvas.read(), saturate.reference(fromPixels(source), { amount: 2 }));
  });
});

test('refuses what it cannot draw on, or with', async () => {
  const image = (await plainEngine()).fromPixels(noise(2, 2));
  const canvas = new TextureCanvas(2, 2);
  await expectKilnError(() => image.draw(null), 'invalid-parameter', 'the canvas', 'null');
  await expectKilnError(() => image.draw(canvas, { fit: 'inside' }), 'invalid-parameter', 'contain, cover, fill');
  for (const width of [0, -1, Number.NaN, Number.POSITIVE_INFINITY, '1', undefined]) {
    const region = { x: 0, y: 0, width, height: 1 };
    await expectKilnError(() => image.draw(canvas, { region }), 'invalid-parameter', 'region');
  }
  await expectKilnError(() => image.draw(new TextureCanvas(9000, 1)), 'too-large', '8192', '9000×1');
  await expect(image.draw(new TextureCanvas(0, 0))).resolves.toBeUndefined();
});
