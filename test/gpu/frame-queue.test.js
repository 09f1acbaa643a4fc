import { expect, test } from 'vitest';
import { createEngine } from '../../src/node/index.ts';
import { fromPixels } from '../reference/image.js';
import { saturate } from '../reference/operations/color.js';
import { engineFor, plainDevice, plainEngine, spyOnDevice, withLimits } from '../support/engines.js';
import { expectKilnError, expectPixels } from '../support/expectations.js';
import { flat, noise } from '../support/images.js';

const mainJob = (image, amount, sigma) => image.saturate(amount).gaussianBlur(sigma).equalize();

test('other values in the same radius bucket compile nothing and allocate nothing', async () => {
  const kiln = await engineFor('gpu');
  const image = kiln.fromPixels(noise(64, 48));
  await mainJob(image, 1.4, 3).pixels();
  const calls = spyOnDevice(kiln.device, ['createShaderModule', 'createComputePipelineAsync', 'createBuffer']);
  for (let i = 1; i < 8; i++) await mainJob(image, i / 3, 2 + i / 8).pixels();
  expect(calls).toEqual([]);
  expect(kiln.lastProfile).toMatchObject({ pipelinesCompiled: 0, buffersAllocated: 0, bytesUploaded: 0 });
});

test('a request is one submission, and every object has a label', async () => {
  const kiln = await engineFor('gpu');
  const kept = mainJob(kiln.fromPixels(noise(70, 50)), 2, 3).keep();
  const calls = spyOnDevice(kiln.device, [
    'createCommandEncoder',
    'createBuffer',
    'createBindGroup',
    'createShaderModule',
  ]);
  await kept.ready();
  kept.dispose();
  expect(calls.filter(({ method }) => method === 'createCommandEncoder')).toHaveLength(1);
  expect(calls.filter(({ descriptor }) => !descriptor.label)).toEqual([]);
});

test('a long chain grows the ring, and passes two buffers back and forth', async () => {
  const device = await plainDevice();
  const kiln = await createEngine({ device });
  const calls = spyOnDevice(device, ['createBuffer']);
  const sizesOf = (label) =>
    calls.filter(({ descriptor }) => label.test(descriptor.label)).map((it) => it.descriptor.size);
  const source = noise(5, 3);
  const shift = (image) => image.convolve({ kernel: [[0, 0, 1]], border: 'wrap' });
  await shift(kiln.fromPixels(source)).pixels();
  expect(await new Array(600).fill().reduce(shift, kiln.fromPixels(source)).pixels()).toEqual(source);
  expect(sizesOf(/ring/)).toEqual([2 ** 16, 2 ** 18]);
  expect(sizesOf(/a buffer of/).length).toBeLessThanOrEqual(4);
  await kiln.dispose();
  device.destroy();
});

test('dispatches fold past the limit on workgroups, in x and in y', async () => {
  const device = withLimits(await plainDevice(), { maxComputeWorkgroupsPerDimension: 3 });
  const kiln = await createEngine({ device });
  for (const source of [noise(1801, 2), noise(3, 59)]) {
    const image = kiln.fromPixels(source).saturate(0.5);
    expect(image.explain().passes[0].dispatches[0].workgroups[2]).toBeGreaterThan(1);
    expectPixels(await image.pixels(), saturate.reference(fromPixels(source), { amount: 0.5 }));
  }
  await kiln.dispose();
  device.destroy();
});

test('transfers of many pieces keep every row of an odd width', async () => {
  const source = noise(1021, 900);
  const { data } = await (await engineFor('gpu')).fromPixels(source).saturate(1).pixels();
  expect(Buffer.compare(Buffer.from(data.buffer), Buffer.from(source.data.buffer))).toBe(0);
});

test('a failed submit is an error, and the next request works', async () => {
  const kiln = await plainEngine();
  const gray = flat(8, 8, [90, 90, 90, 255]);
  const image = kiln.fromPixels(gray).saturate(2);
  const { createBindGroup } = kiln.device;
  kiln.device.createBindGroup = (descriptor) => createBindGroup.call(kiln.device, { ...descriptor, entries: [] });
  await expectKilnError(() => image.pixels(), 'gpu-failed', 'saturate').finally(
    () => delete kiln.device.createBindGroup,
  );
  expect(await image.pixels()).toEqual(gray);
});

test('the profiler times each pass, and gives null without timestamps', async () => {
  const profileOn = async (kiln) => {
    await kiln.fromPixels(noise(64, 48)).saturate(2).boxBlur(1).pixels();
    return kiln.lastProfile;
  };
  const timed = await profileOn(await engineFor('gpu'));
  expect(timed).toMatchObject({
    bytesUploaded: 12288,
    bytesDownloaded: 12288,
    passes: [{ name: 'saturate' }, { name: 'boxBlur' }],
  });
  expect(timed.gpuMs).toBeGreaterThanOrEqual(timed.passes[0].ms + timed.passes[1].ms);
  expect(timed.passes[0].ms).toBeGreaterThan(0);
  expect(timed.encodeMs + timed.compileMs + timed.uploadMs + timed.submitMs + timed.waitMs).toBeCloseTo(
    timed.totalMs,
    6,
  );
  expect(await profileOn(await plainEngine())).toMatchObject({ gpuMs: null, passes: [{ ms: null }, { ms: null }] });
});

test("a caller's device outlives the engine", async () => {
  const device = await plainDevice();
  await (await createEngine({ device })).dispose();
  const kiln = await createEngine({ device, onWarning: (message) => expect.unreachable(message) });
  expect(
    (
      await kiln
        .fromPixels(flat(1, 1, [8, 8, 8, 255]))
        .saturate(0)
        .pixels()
    ).data[0],
  ).toBe(8);
  device.destroy();
});
