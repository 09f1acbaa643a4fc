import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clamped, fromPixels, stored } from '../reference/image.js';
import { histogram } from '../reference/measurements.js';
import { gaussianBlur } from '../reference/operations/blur.js';
import { saturate } from '../reference/operations/color.js';
import { equalize } from '../reference/operations/equalize.js';
import { describeBackends, withEngine } from '../support/engines.js';
import { checkProperty, expectKilnError, expectPixels } from '../support/expectations.js';
import { flat, noise } from '../support/images.js';

const source = noise(53, 31);
const saturated = (image, amount) => clamped(saturate.reference(image, { amount }));
const passNames = ({ passes }) => passes.map(({ name }) => name);

describeBackends('requests', (kiln, backend) => {
  test('the main job is each of its steps in turn', async () => {
    const vivid = kiln.fromPixels(source).saturate(1.4);
    const soft = vivid.gaussianBlur({ sigma: 3 });
    const results = await kiln.run({ vivid, soft, even: soft.equalize() });
    expectPixels(results.vivid, saturated(fromPixels(source), 1.4));
    expectPixels(results.soft, gaussianBlur.reference(fromPixels(results.vivid), { sigma: 3 }));
    expectPixels(results.even, equalize.reference(fromPixels(results.soft), {}), { exact: true });
    const steps = [{ op: 'saturate', amount: 1.4 }, { op: 'gaussianBlur', sigma: 3 }, { op: 'equalize' }];
    expect(await kiln.fromPixels(source).apply(steps).pixels()).toEqual(results.even);
  });

  test('pointwise steps fuse, clamp, and keep float precision', async () => {
    const chain = kiln.fromPixels(source).saturate(3).saturate(0.02).saturate(50);
    expect(passNames(chain.explain())).toEqual(['saturate + saturate + saturate']);
    expectPixels(await chain.pixels(), [3, 0.02, 50].reduce(saturated, fromPixels(source)));
  });

  test('a branch changes no rounding, and keep() does', async () => {
    const faint = kiln.fromPixels(source).saturate(0.02);
    const alone = await faint.saturate(50).pixels();
    expect((await kiln.run({ faint, restored: faint.saturate(50) })).restored).toEqual(alone);
    const kept = faint.keep();
    expectPixels(await kept.saturate(50).pixels(), saturated(stored(fromPixels(await faint.pixels())), 50));
    kept.dispose();
  });

  test('run computes what its results share once, in one request', async () => {
    const plans = [];
    await withEngine({ backend, onPlan: (plan) => plans.push(plan) }, async (own) => {
      const soft = own.fromPixels(source).boxBlur(1);
      const results = await own.run({ soft, counts: soft.histogram(), deep: soft.pixels({ format: 'u16' }) });
      expect(plans.map(passNames)).toEqual([['boxBlur', 'histogram', 'convert']]);
      expect(results.counts.red).toEqual(histogram(fromPixels(results.soft), 'red'));
      expect(results.deep.data).toEqual(Uint16Array.from(results.soft.data, (level) => 257 * level));
    });
  });

  test('a kept result is computed once, and fails by name after its dispose', async () => {
    const kept = kiln.fromPixels(source).boxBlur(2).keep();
    await kept.ready();
    expect(passNames(kept.saturate(2).explain())).toEqual(['saturate']);
    const asked = kept.pixels();
    kept.dispose();
    await expectKilnError(() => kept.pixels(), 'disposed', 'keep()');
    expect(await asked).toEqual(await kiln.fromPixels(source).boxBlur(2).pixels());
  });

  test('a loop that keeps each step and disposes of an older one may wait for any of them, or for none', () =>
    checkProperty(
      fc.tuple(fc.array(fc.boolean(), { minLength: 4, maxLength: 9 }), fc.integer({ min: 1, max: 2 })),
      async ([waits, lag]) => {
        const [steps, requests] = [[kiln.fromPixels(flat(3, 2, [9, 9, 9, 255])).keep()], []];
        for (const wait of waits) {
          steps.push(steps.at(-1).invert().keep());
          requests.push(steps.at(-1).pixels());
          steps.at(-1 - lag)?.dispose();
          if (wait) await Promise.all([...requests, setImmediate()]);
        }
        const levels = (await Promise.all(requests)).map(({ data }) => data[0]);
        for (const step of steps) step.dispose();
        expect(levels).toEqual(waits.map((_, i) => (i % 2 ? 9 : 246)));
      },
      40,
    ));

  test("requests made at the same time never see each other's data", async () => {
    const grays = Array.from({ length: 60 }, (_, i) => flat(20 + (i % 3), 9, [4 * i, 4 * i, 4 * i, 255]));
    expect(await Promise.all(grays.map((gray, i) => kiln.fromPixels(gray).saturate(i).boxBlur(i).pixels()))).toEqual(
      grays,
    );
  });

  test('a source is copied unless the caller says not to, and `into` may be its own array', async () => {
    const mine = flat(9, 9, [50, 50, 50, 255]);
    const [copied, lent] = [kiln.fromPixels(mine), kiln.fromPixels(mine, { copy: false })];
    mine.data.fill(255);
    expect((await copied.saturate(1).pixels()).data[0]).toBe(50);
    expect((await lent.boxBlur(1).pixels({ into: mine.data })).data).toBe(mine.data);
    expect(new Set(mine.data)).toEqual(new Set([255]));
  });

  test('a chain of thousands of steps needs no deep stack', async () => {
    let image = kiln.fromPixels(flat(3, 2, [9, 9, 9, 255]));
    for (let i = 0; i < 1500; i++) image = image.saturate(1).boxBlur(0);
    expect(await image.pixels()).toEqual(flat(3, 2, [9, 9, 9, 255]));
  });

  test('bad parameters and pixels are named', async () => {
    const image = kiln.fromPixels(source);
    await expectKilnError(
      () => image.gaussianBlur({ sigma: '3' }),
      'invalid-parameter',
      'gaussianBlur: sigma must be a number from 0 to 1000, got "3"',
    );
    await expectKilnError(() => image.gaussianBlur({ sgima: 3 }), 'invalid-parameter', 'sgima', 'did you mean sigma');
    await expectKilnError(() => image.saturate(Number.NaN), 'invalid-parameter', 'amount', 'NaN');
    await expectKilnError(() => image.resize(300, 200), 'invalid-parameter', 'one object', '[300,200]');
    await expectKilnError(() => kiln.open(source), 'invalid-parameter', '"height":31,"data":Uint8ClampedArray}');
    await expectKilnError(() => image.boxBlur(1.5), 'invalid-parameter', 'whole number');
    await expectKilnError(() => image.convolve([[1, 1]]), 'invalid-parameter', 'odd');
    await expectKilnError(() => image.histogram({ bins: 0 }), 'invalid-parameter', 'bins');
    await expectKilnError(
      () => image.apply([{ op: 'gausianBlur' }]),
      'unknown-operation',
      'step 1',
      'did you mean gaussianBlur',
    );
    await expectKilnError(() => kiln.fromPixels({ ...source, height: 30 }), 'invalid-pixels', '6572');
    await expectKilnError(() => kiln.run({ size: 3 }), 'invalid-parameter', 'size');
  });

  test('dispose lets the work under way finish, and later calls fail', async () => {
    await withEngine({ backend }, async (own) => {
      const gray = flat(8, 8, [5, 5, 5, 255]);
      const image = own.fromPixels(gray).saturate(2);
      const underWay = Array.from({ length: 30 }, () => image.pixels());
      await own.dispose();
      expect(await Promise.all(underWay)).toEqual(new Array(30).fill(gray));
      await expectKilnError(() => image.pixels(), 'disposed', 'pixels');
      await expectKilnError(() => own.fromPixels(gray), 'disposed');
    });
  });
});
