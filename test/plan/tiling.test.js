import { expect, test } from 'vitest';
import { createEngine } from '../../src/node/index.ts';
import { fromPixels } from '../reference/image.js';
import * as reference from '../reference/measurements.js';
import { equalize } from '../reference/operations/equalize.js';
import { describeBackends, engineFor, plainDevice, posingAsHardware, withLimits } from '../support/engines.js';
import { expectKilnError, expectPixels } from '../support/expectations.js';
import { NAMES, specs } from '../support/first-cases.js';
import { noise } from '../support/images.js';

const whole = await engineFor('gpu');
// On the same device, it finds the other engine's pipelines compiled.
const tiled = await createEngine({ backend: 'gpu', device: whole.device, memoryBudget: 2 ** 19, profile: true });
const SOURCE = noise(451, 303, { translucent: true });

async function applyCase(kiln, op, testCase, source) {
  const { parameters } =
    typeof testCase === 'function' ? await testCase({ kiln, ...source, format: 'u8' }) : { parameters: testCase };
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
test.each(NAMES)('%s gives the same pixels in GPU tiles', async (op) => {
  const [first] = specs[op].cases;
  const inTiles = await (await applyCase(tiled, op, first, SOURCE)).pixels();
  expectSamePixels(inTiles, await (await applyCase(whole, op, first, SOURCE)).pixels());
});

describeBackends('a part of a result is that part of the whole', (kiln) => {
  test.each(NAMES)('%s', async (op) => {
    const image = await applyCase(kiln, op, specs[op].cases[0], noise(97, 61, { translucent: true }));
    const [width, height] = [Math.ceil(image.width / 3), Math.ceil(image.height / 3)];
    const part = { x: (image.width - width) >> 1, y: image.height - height, width, height };
    expectSamePixels(
      await image.crop(part).pixels(),
      await kiln
        .fromPixels(await image.pixels())
        .crop(part)
        .pixels(),
    );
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
