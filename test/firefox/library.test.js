// The library in Firefox, whose WebGPU, WGSL compiler, canvases and decoders all differ from Chromium's.
import sharp from 'sharp';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { expectNear } from '../api/files/support.js';
import { testCanvasPainting } from '../browser/library/painting.js';
import { fromPage, toPage } from '../browser/page-helpers.js';
import { runningSums } from '../reference/arrays.js';
import { convertLevels } from '../reference/color-spaces.js';
import { fourierSums, relativeError } from '../reference/fourier.js';
import { gradientImage } from '../reference/gradient.js';
import { fromPixels } from '../reference/image.js';
import { saturate } from '../reference/operations/color.js';
import { engineFor } from '../support/engines.js';
import { expectPixels } from '../support/expectations.js';
import { mismatchOf, NAMES, specs } from '../support/first-cases.js';
import { flat, noise, noiseOfChannels } from '../support/images.js';
import { launchFirefox } from './firefox.js';

const TRANSLUCENT = noise(31, 17, { translucent: true });
const sharpOf = ({ width, height, data }) => sharp(data, { raw: { width, height, channels: 4 } });

async function decoded(bytes) {
  const { data, info } = await sharp(Buffer.from(bytes)).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return fromPage({ ...info, data });
}

async function pageWith(preferences) {
  const page = await launchFirefox(preferences);
  await page.evaluate(async () => {
    globalThis.engines = { gpu: await createEngine({ backend: 'gpu' }), cpu: await createEngine({ backend: 'cpu' }) };
    globalThis.kiln = engines.gpu;
  });
  return page;
}

const page = await pageWith();
afterAll(() => page.close());

/** As much of an engine as the operations' cases use. Images and tables are data until the page makes them. */
function remoteEngine(backend) {
  async function run({ backend, source, op, parameters }) {
    const kiln = engines[backend];
    const imageOf = (pixels) => kiln.fromPixels({ ...pixels, data: globalThis[pixels.type].from(pixels.data) });
    for (const [key, value] of Object.entries(parameters)) if (value?.data) parameters[key] = imageOf(value);
    if (parameters.table) parameters.table = await kiln.openLut(new Blob([parameters.table]));
    const { data, ...size } = await imageOf(source)[op](parameters).pixels();
    return { ...size, type: data.constructor.name, data: [...data] };
  }
  return {
    openLut: (bytes) => bytes.toString(),
    fromPixels(pixels) {
      const source = { ...toPage(pixels), channels: pixels.channels, type: pixels.data.constructor.name };
      const stepOf = (op) => (parameters) => ({
        async pixels() {
          const { type, data, ...size } = await page.evaluate(run, { backend, source, op, parameters });
          return { ...size, data: globalThis[type].from(data) };
        },
      });
      return { ...Object.fromEntries(NAMES.map((op) => [op, stepOf(op)])), toJSON: () => source };
    },
  };
}

describe.each(['gpu', 'cpu'])('on the %s', (backend) => {
  test.each(NAMES)('%s matches its float64 reference', async (name) => {
    for (const testCase of specs[name].cases.slice(0, 3)) {
      for (const source of [noise(67, 35, { translucent: true }), noise(67, 35), noiseOfChannels(1, 67, 35)]) {
        expect(await mismatchOf(remoteEngine(backend), name, testCase, source)).toBeUndefined();
      }
    }
  });

  test('a gradient matches its float64 reference', async () => {
    const options = { width: 24, height: 16, radial: [0.4, 0.5, 0.7, 0.3] };
    const paint = async ({ backend, options }) =>
      plain(await engines[backend].fromGradient(['red', '#00f8'], options).pixels());
    const stops = [
      [[1, 0, 0, 1], 0],
      [[0, 0, 1, 8 / 15], 1],
    ];
    expectPixels(fromPage(await page.evaluate(paint, { backend, options })), gradientImage(stops, options));
  });

  test('draw shows the picture', async () => {
    const source = noise(24, 16);
    const draw = async ({ backend, source }) => {
      const canvas = document.createElement('canvas');
      await engines[backend].fromPixels(imageDataOf(source)).saturate(0.5).draw(canvas, { size: 'image' });
      return shownOn(canvas);
    };
    const shown = fromPage(await page.evaluate(draw, { backend, source: toPage(source) }));
    expectPixels(shown, saturate.reference(fromPixels(source), { amount: 0.5 }));
  });
});

testCanvasPainting(() => page);

test('arrays scan and sort', async () => {
  const values = Uint32Array.from({ length: 20_011 }, (_, i) => Math.imul(i, 2654435761));
  const got = await page.evaluate(
    async (values) => {
      const array = kiln.array(Uint32Array.from(values));
      return [[...(await array.scan().read())], [...(await array.sort().read())]];
    },
    [...values],
  );
  expect(got).toEqual([[...runningSums(values).subarray(0, -1)], [...values.toSorted()]]);
});

test('an array is sliced, gathered, searched and transformed', async () => {
  const values = Float32Array.from({ length: 2 * 210 * 11 }, (_, i) => Math.sin(i * i));
  const { place, spectrum } = await page.evaluate(
    async (values) => {
      const indices = kiln.array(Uint32Array.of(2, 1, 0));
      const picked = kiln
        .array(Int32Array.of(9, 1, 2, 3))
        .slice(1)
        .gather(indices);
      const spectrum = await kiln.array(Float32Array.from(values)).fft({ width: 210 }).read();
      return { place: await picked.reduce('argmin'), spectrum: [...spectrum] };
    },
    [...values],
  );
  expect(place).toBe(2);
  expect(relativeError(spectrum, fourierSums(values, { width: 210 }))).toBeLessThan(1e-6);
});

test('a custom kernel and a pixel function run', async () => {
  const got = await page.evaluate(async () => {
    const scale = await kiln.kernel(`
      var<storage, read_write> xs: array<f32>;
      var<uniform> by: f32;
      @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x < arrayLength(&xs)) { xs[id.x] *= by; }
      }`);
    const { xs } = scale.dispatch({ threads: 3 }, { xs: kiln.array(Float32Array.of(1, 2, 3)), by: 2 });
    const swap = pixelFunction('fn pixel(color: vec4f, position: vec2i) -> vec4f { return color.bgra; }');
    const image = kiln.fromPixels({ width: 1, height: 1, data: Uint8Array.of(1, 2, 3, 4) });
    return [...(await xs.read()), ...(await image.shade(swap).pixels()).data];
  });
  expect(got).toEqual([2, 4, 6, 3, 2, 1, 4]);
});

test.each([
  ['\tlet a = color.r + position.x;', /^fx:3:10: .*Add can't work with .*type f32.*type i32/],
  ['  return color.rgb;', /^fx:3:10: .*does not match the declared return type/],
  ['  let a: f32 = 1u;', /^fx:3:7: the type of `a` is expected to be `f32`, but got `u32`/],
])('the mistake in %j has its line and its reason', async (line, message) => {
  const body = line.includes('return') ? line : `${line}\n  return color;`;
  const wgsl = `var<uniform> k: f32 = 1;\nfn pixel(color: vec4f, position: vec2i) -> vec4f {\n${body}\n}`;
  const shade = (wgsl) =>
    failureOf(
      kiln
        .fromPixels(new ImageData(1, 1))
        .shade(pixelFunction(wgsl, { name: 'fx' }))
        .pixels(),
    );
  expect((await page.evaluate(shade, wgsl)).replace('KilnError shader-error ', '')).toMatch(message);
});

// The bar is far from both sides of the fault: Firefox's own timer allows 10 frames a second, and hundreds are possible.
test('a live chain draws at least 30 frames a second', async () => {
  const rate = await page.evaluate(async () => {
    const canvas = Object.assign(document.createElement('canvas'), { width: 64, height: 64 });
    const live = kiln.live(kiln.fromPixels(new ImageData(64, 64)), [{ op: 'saturate', amount: 2 }]);
    const times = [];
    for (let frame = 0; frame < 61; frame++) {
      const started = performance.now();
      live.steps[0].set({ amount: frame / 60 });
      await live.draw(canvas);
      times.push(performance.now() - started);
    }
    return 1000 / Math.max(1, times.sort((a, b) => a - b)[30]);
  });
  expect(rate).toBeGreaterThanOrEqual(30);
});

const encodeIn = (where, source, format, options) =>
  where.evaluate(
    async ({ source, format, options }) => [...(await kiln.fromPixels(imageDataOf(source)).encode(format, options))],
    { source: toPage(source), format, options },
  );

const openIn = (where, bytes) =>
  where.evaluate(
    async (bytes) => {
      const opening = kiln.open(new File([Uint8Array.from(bytes)], 'a'));
      return opening.then(
        async (image) => plain(await image.pixels()),
        () => failureOf(opening),
      );
    },
    [...bytes],
  );

test.each([['png'], ['webp', { lossless: true }]])('a %s is saved and opened exactly', async (format, options) => {
  for (const source of [TRANSLUCENT, noise(31, 17)]) {
    expect(await decoded(await encodeIn(page, source, format, options))).toEqual(source);
  }
  expect(fromPage(await openIn(page, await sharpOf(TRANSLUCENT).png().toBuffer()))).toEqual(TRANSLUCENT);
});

test('a P3 file keeps its values, and is drawn in its true colours', async () => {
  const source = await (await engineFor('cpu'))
    .fromPixels({ ...flat(4, 4, [200, 100, 50, 255]), colorSpace: 'display-p3' })
    .encode('png');
  for (const backend of ['gpu', 'cpu']) {
    const { kept, shown, saved } = await page.evaluate(
      async ([bytes, backend]) => {
        const kiln = engines[backend];
        const photo = await kiln.open(Uint8Array.from(bytes), { colorSpace: 'keep' });
        const canvas = new OffscreenCanvas(4, 4);
        await photo.draw(canvas);
        return {
          kept: plain(await photo.pixels()),
          shown: shownOn(canvas),
          saved: [...(await photo.encode('jpeg', { quality: 100 }))],
        };
      },
      [[...source], backend],
    );
    expectNear(kept.data, [200, 100, 50], 0);
    for (const levels of [shown.data, [...(await sharp(Buffer.from(saved)).raw().toBuffer())]])
      expectNear(levels, convertLevels([200, 100, 50], 'display-p3', 'srgb'), 3);
  }
});

test('lossy files keep their colours', async () => {
  for (const [format, color] of [
    ['webp', [255, 0, 0, 200]],
    ['jpeg', [200, 100, 50, 255]],
  ]) {
    const source = flat(16, 16, color);
    expectPixels(await decoded(await encodeIn(page, source, format)), fromPixels(source), { tolerance: 3 / 255 });
  }
});

test.each(['png', 'jpeg', 'webp', 'avif'])('half a file of %s does not open', async (format) => {
  const whole = await sharpOf(noise(64, 64))[format]().toBuffer();
  expect(await openIn(page, whole)).toMatchObject({ width: 64 });
  expect(await openIn(page, whole.subarray(0, 0.6 * whole.length))).toMatch(
    /^KilnError damaged-file a is damaged or cut off/,
  );
});

test('where canvases give noise, what needs one says so, and the rest is exact', async () => {
  const guarded = await pageWith({ 'privacy.resistFingerprinting': true });
  onTestFinished(() => guarded.close());
  const source = noise(31, 17);
  expect(await openIn(guarded, await sharpOf(source).png().toBuffer())).toMatch(/read-failed .*resistFingerprinting/);
  await expect(encodeIn(guarded, source, 'jpeg')).rejects.toThrow('resistFingerprinting');
  expect(await decoded(await encodeIn(guarded, source, 'png'))).toEqual(source);
});
