import { describe, expect, test } from 'vitest';
import { createEngine } from '../../src/node/index.ts';
import { fromPixels } from '../reference/image.js';
import * as reference from '../reference/measurements.js';
import { equalize } from '../reference/operations/equalize.js';
import { engineFor, plainDevice, posingAsHardware, withLimits } from '../support/engines.js';
import { expectKilnError, expectPixels } from '../support/expectations.js';
import { NAMES, parametersOf, specs } from '../support/first-cases.js';
import { cut, noise, noiseOfChannels } from '../support/images.js';

const cpu = await engineFor('cpu');
const whole = await engineFor('gpu');
// On the same device, it finds the other engine's pipelines compiled.
const tiled = await createEngine({ backend: 'gpu', device: whole.device, memoryBudget: 2 ** 19, profile: true });
const SOURCE = noise(451, 303, { translucent: true });
const GRAY_SOURCE = noiseOfChannels(1, 1101, 503);

/** Their union-find works on a whole mask, which would not fit. test/vision/regions.test.js gives them more room. */
const TILED_NAMES = NAMES.filter((name) => !['canny', 'dropRegions', 'fillHoles'].includes(name));

/** The guided filter holds many planes of floats, so that it has as many tiles in a ninth of the pixels. */
const sourcesFor = (op) =>
  op === 'guidedFilter'
    ? [noise(151, 101, { translucent: true }), noiseOfChannels(1, 367, 167)]
    : [SOURCE, GRAY_SOURCE];

async function applyCase(kiln, op, source) {
  const { parameters } = await parametersOf(kiln, specs[op].cases[0], source);
  return kiln.fromPixels(source)[op](parameters);
}

function expectSamePixels(actual, expected) {
  expect([actual.width, actual.height]).toEqual([expected.width, expected.height]);
  const first = actual.data.findIndex((value, i) => value !== expected.data[i]);
  expect(
    first,
    `the first difference, at ${(first >> 2) % actual.width}, ${Math.floor(first / 4 / actual.width)}`,
  ).toBe(-1);
}

// every-operation.test.js holds the untiled results to their references.
test.each(TILED_NAMES)('%s gives the same pixels in GPU tiles', async (op) => {
  for (const source of sourcesFor(op)) {
    const image = await applyCase(tiled, op, source);
    for (const { tiling } of image.explain().passes) expect(tiling).toMatch('in tiles');
    expectSamePixels(await image.pixels(), await (await applyCase(whole, op, source)).pixels());
  }
});

// A crop at the end of a stage makes the passes before it compute only a part. On the GPU that takes a plan in tiles.
describe.each([
  ['cpu', cpu, cpu, NAMES],
  ['gpu', tiled, whole, TILED_NAMES],
])('a part of a result is that part of the whole (%s)', (backend, kiln, untiled, names) => {
  test.each(names)('%s', async (op) => {
    // The test above has put grey through the GPU's tiles, which are slow in software.
    for (const source of sourcesFor(op).slice(0, backend === 'gpu' ? 1 : 2)) {
      const image = await applyCase(kiln, op, source);
      const [width, height] = [Math.ceil(image.width / 3), Math.ceil(image.height / 3)];
      const part = { x: (image.width - width) >> 1, y: image.height - height, width, height };
      for (const { tiling } of image.crop(part).explain().passes.slice(-1)) expect(tiling).toBeDefined();
      expectSamePixels(
        await image.crop(part).pixels(),
        cut(await (await applyCase(untiled, op, source)).pixels(), part.x, part.y, width, height),
      );
    }
  });
});

test.each(['clamp', 'mirror', 'wrap', 'transparent'])(
  'a chain with a %s border is the same in tiles',
  async (border) => {
    const chain = (kiln) =>
      kiln
        .fromPixels(SOURCE)
        .boxBlur({ radius: 7, border })
        .saturate(2)
        .gaussianBlur({ sigma: 13, border })
        .equalize()
        .resize({ width: 200 });
    expectSamePixels(await chain(tiled).pixels(), await chain(whole).pixels());
    expect(tiled.lastProfile.passes.length).toBeGreaterThan(20);
  },
);

test('an image past the binding limit is counted, kept and branched in tiles', async () => {
  const device = withLimits(await plainDevice(), { maxStorageBufferBindingSize: 2 ** 16 });
  const kiln = await createEngine({ backend: 'gpu', device });
  const kept = kiln.fromPixels(SOURCE).flip('vertical').keep();
  await kept.ready();
  const { counts, stats, back } = await kiln.run({
    counts: kept.histogram(),
    stats: kept.stats(),
    back: kept.flip('vertical'),
  });
  expect(counts.green).toEqual(reference.histogram(fromPixels(SOURCE), 'green'));
  expect(stats.red.deviation).toBeCloseTo(reference.stats(fromPixels(SOURCE)).red.deviation, 5);
  expectSamePixels(back, SOURCE);
  await expectKilnError(() => kiln.array(new Uint32Array(20_000)).sort().read(), 'too-large', 'binds at most 64 KiB');
  await kiln.dispose();
  device.destroy();
});

test('on a card, cheap steps before an equalisation run twice, and only the result comes back', async () => {
  const device = posingAsHardware(await plainDevice());
  const kiln = await createEngine({ backend: 'gpu', device, memoryBudget: 2 ** 19, profile: true });
  const prepare = (engine) =>
    engine
      .fromPixels(SOURCE)
      .saturate(0.5)
      .convolve([[1, 2, 4]]);
  const prepared = fromPixels(await prepare(kiln).pixels());
  const once = equalize.reference(prepared, {});
  expectPixels(await prepare(kiln).equalize().pixels(), once, { exact: true });
  expect(kiln.lastProfile.bytesDownloaded).toBeLessThan(1.25 * SOURCE.data.length);
  expect(kiln.lastProfile.bytesUploaded).toBeLessThan(2.25 * SOURCE.data.length);
  expectPixels(await prepare(kiln).equalize().equalize('cdf').pixels(), equalize.reference(once, { method: 'cdf' }), {
    exact: true,
  });
  const branched = prepare(kiln);
  expectPixels((await kiln.run({ branched, even: branched.equalize() })).even, once, { exact: true });
  await kiln.dispose();
  device.destroy();
});
