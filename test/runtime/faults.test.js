import { expect, onTestFinished, test } from 'vitest';
import { startEngine } from '../../src/api/start-engine.ts';
import { createEngine } from '../../src/node/index.ts';
import { nodePlatform } from '../../src/node/platform.ts';
import { fromPixels } from '../reference/image.js';
import { saturate } from '../reference/operations/color.js';
import { describeBackends, plainDevice } from '../support/engines.js';
import { expectKilnError, expectPixels } from '../support/expectations.js';
import { flat, noise } from '../support/images.js';

const source = noise(150, 101);
const expected = saturate.reference(fromPixels(source), { amount: 2 });

async function watchedEngine(options, platform = nodePlatform) {
  const warnings = [];
  const kiln = await startEngine(platform, { ...options, onWarning: (message) => warnings.push(message) });
  onTestFinished(() => kiln.dispose());
  return { kiln, warnings };
}

/** Destroys the device just before, or just after, its next command buffer is submitted. */
function destroyAtSubmit(device, when) {
  const { createCommandEncoder } = device;
  device.createCommandEncoder = (descriptor) => {
    if (when === 'before') device.destroy();
    else queueMicrotask(() => device.destroy());
    return createCommandEncoder.call(device, descriptor);
  };
}

/** Makes a device report that it is out of memory for pooled buffers past a size. */
function starve(device, mostBytes) {
  const { createBuffer, pushErrorScope, popErrorScope } = device;
  const scopes = [];
  device.pushErrorScope = (filter) => {
    scopes.push({ filter });
    pushErrorScope.call(device, filter);
  };
  device.popErrorScope = () => {
    const { error } = scopes.pop();
    return popErrorScope.call(device).then((real) => error ?? real);
  };
  device.createBuffer = (descriptor) => {
    if (descriptor.label.startsWith('a buffer') && descriptor.size > mostBytes) {
      scopes.findLast(({ filter }) => filter === 'out-of-memory').error = { message: 'full' };
    }
    return createBuffer.call(device, descriptor);
  };
  return device;
}

test.each(['before', 'after'])(
  'a device destroyed %s a submit is replaced, and the pictures come back',
  async (when) => {
    const { kiln, warnings } = await watchedEngine({ backend: 'gpu' });
    const first = kiln.device;
    destroyAtSubmit(first, when);
    const image = kiln.fromPixels(source).saturate(2);
    for (const pixels of await Promise.all([image.pixels(), image.pixels(), image.pixels()]))
      expectPixels(pixels, expected);
    expect(kiln.device).not.toBe(first);
    expect(warnings).toEqual([expect.stringMatching(/lost.*a new device/)]);
  },
);

test('with no new device, auto goes on with the CPU and says so, and gpu fails', async () => {
  const noAdapters = { ...nodePlatform, findAdapter: async () => undefined };
  const device = await plainDevice();
  const auto = await watchedEngine({ device }, noAdapters);
  const gpu = await watchedEngine({ device, backend: 'gpu' }, noAdapters);
  device.destroy();
  expectPixels(await auto.kiln.fromPixels(source).saturate(2).pixels(), expected);
  expect([auto.kiln.backend, auto.warnings]).toEqual(['cpu', [expect.stringMatching(/lost.*the CPU/)]]);
  await expectKilnError(() => gpu.kiln.fromPixels(source).saturate(2).pixels(), 'device-lost');
});

test('a kept result is rebuilt after a loss, or fails by name where it cannot be', async () => {
  const { kiln } = await watchedEngine({ backend: 'gpu' });
  const whole = kiln.fromPixels(source).saturate(2).keep();
  const parent = kiln
    .fromPixels(flat(7, 3, [1, 2, 3, 255]))
    .saturate(2)
    .keep();
  const orphan = parent.saturate(2).keep();
  await kiln.run({ whole: whole.ready(), orphan: orphan.ready() });
  parent.dispose();
  kiln.device.destroy();
  expectPixels(await whole.pixels(), expected);
  await expectKilnError(() => orphan.pixels(), 'device-lost', 'a kept result (7×3 u8)', 'cannot be rebuilt');
});

test('out of GPU memory means smaller tiles, then a clear error, or under auto the CPU', async () => {
  const tight = await watchedEngine({ device: starve(await plainDevice(), 20_000), backend: 'gpu' });
  expectPixels(await tight.kiln.fromPixels(source).saturate(2).pixels(), expected);
  const device = starve(await plainDevice(), 0);
  const [gpu, auto] = [await watchedEngine({ device, backend: 'gpu' }), await watchedEngine({ device })];
  await expectKilnError(() => gpu.kiln.fromPixels(source).saturate(2).pixels(), 'out-of-memory', 'GPU');
  expectPixels(await auto.kiln.fromPixels(source).saturate(2).pixels(), expected);
  expect([auto.kiln.backend, auto.warnings]).toEqual(['gpu', [expect.stringMatching(/ran on the CPU/)]]);
});

describeBackends('a signal', (kiln) => {
  test('stops a request that waits, and no other', async () => {
    const image = kiln.fromPixels(source).saturate(2);
    const control = new AbortController();
    const others = Array.from({ length: 20 }, () => kiln.run({ image }));
    const stopped = kiln.run({ image }, { signal: control.signal });
    control.abort(new Error('enough'));
    await expectKilnError(() => stopped, 'aborted', 'enough');
    expectPixels((await Promise.all(others))[19].image, expected);
  });
});

test.each([{ backend: 'cpu' }, { backend: 'gpu', memoryBudget: 2 ** 16 }])(
  'a signal stops work between tiles: %o',
  async (options) => {
    const kiln = await createEngine(options);
    onTestFinished(() => kiln.dispose());
    const into = new Uint8Array(4 * 2000 * 2000);
    // It is aborted once the first tile has come back, however long that takes.
    const signal = Object.defineProperty(new AbortController().signal, 'aborted', { get: () => into[3] > 0 });
    const image = kiln.fromPixels({ width: 2000, height: 2000, data: into.map(() => 255) }).saturate(2);
    await expectKilnError(() => kiln.run({ pixels: image.pixels({ into }) }, { signal }), 'aborted');
    expect([into[3], into.at(-1)]).toEqual([255, 0]);
  },
);
