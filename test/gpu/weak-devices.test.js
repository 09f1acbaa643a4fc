import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startEngine } from '../../src/api/start-engine.ts';
import { WorkLimit } from '../../src/gpu/commands/work-limit.ts';
import { isHardware } from '../../src/gpu/device/adapter.ts';
import { nodePlatform } from '../../src/node/platform.ts';
import { fromPixels } from '../reference/image.js';
import { saturate } from '../reference/operations/color.js';
import { engineFor, plainDevice, spyOnDevice } from '../support/engines.js';
import { expectKilnError, expectPixels } from '../support/expectations.js';
import { mismatchOf, NAMES, parametersOf, specs } from '../support/first-cases.js';
import { flat, noise } from '../support/images.js';

const MIB = 2 ** 20;
const source = noise(150, 101);
const saturated = saturate.reference(fromPixels(source), { amount: 2 });

async function engineWith(options, { platform, workLimit } = {}) {
  const warnings = [];
  const onWarning = (message) => warnings.push(message);
  const kiln = await startEngine({ ...nodePlatform, ...platform }, { ...options, onWarning }, workLimit);
  onTestFinished(() => kiln.dispose());
  return { kiln, warnings };
}

const IDLE_ON_A_STILL = ['blendFrames', 'temporalDenoise'];

const runningIn = (encoders) => encoders.filter(({ descriptor }) => descriptor.label.startsWith('running'));

describe('heavy work', () => {
  // The shared engine has compiled these shaders already.
  test.each(NAMES.filter((name) => !IDLE_ON_A_STILL.includes(name)))(
    '%s gives the same pixels in several submissions',
    async (name) => {
      const kiln = await engineFor('gpu');
      const picture = noise(263, 137, { translucent: true });
      // The first case of convert changes nothing.
      const testCase = specs[name].cases[name === 'convert' ? 1 : 0];
      const { parameters } = await parametersOf(kiln, testCase, picture);
      const run = () => kiln.fromPixels(picture)[name](parameters).pixels();
      const whole = await run();
      const limit = vi.spyOn(WorkLimit.prototype, 'value', 'get').mockReturnValue(2000);
      onTestFinished(() => limit.mockRestore());
      const encoders = spyOnDevice(kiln.device, ['createCommandEncoder']);
      const cut = await run();
      expect(runningIn(encoders).length).toBeGreaterThan(1);
      expect(Buffer.compare(...[cut, whole].map(({ data }) => Buffer.from(data.buffer)))).toBe(0);
      expect(await mismatchOf(kiln, name, testCase, noise(67, 35, { translucent: true }))).toBeUndefined();
    },
  );

  test('is stopped between submissions by a signal', async () => {
    const { kiln } = await engineWith({ backend: 'gpu' }, { workLimit: new WorkLimit(2000) });
    const encoders = spyOnDevice(kiln.device, ['createCommandEncoder']);
    const signal = Object.defineProperty(new AbortController().signal, 'aborted', { get: () => encoders.length > 2 });
    await expectKilnError(() => kiln.fromPixels(source).saturate(2).pixels({ signal }), 'aborted');
    expect(encoders).toHaveLength(3);
    expectPixels(await kiln.fromPixels(source).saturate(2).pixels(), saturated);
  });

  test('that loses a device is sent again in smaller parts', async () => {
    const { kiln, warnings } = await engineWith({ backend: 'gpu' });
    const picture = flat(512, 512, [90, 90, 90, 255]);
    const image = kiln.fromPixels(picture).bilateral(4);
    const partsOf = () => image.explain().passes[0].dispatches.length;
    expect(partsOf()).toBe(1);
    const { device } = kiln;
    device.createCommandEncoder = (descriptor) => {
      queueMicrotask(() => device.destroy());
      return Object.getPrototypeOf(device).createCommandEncoder.call(device, descriptor);
    };
    expect((await image.pixels()).data.every((level, i) => level === picture.data[i])).toBe(true);
    expect(warnings).toHaveLength(1);
    expect(partsOf()).toBeGreaterThanOrEqual(8);
  });

  test.each([
    ['a slow device lowers the limit to a quarter of a second', [[2 ** 35, 4000]], 2 ** 31],
    ['a fast one raises it by steps', [[2 ** 35, 2]], 2 ** 37],
    ['and only so far', Array(9).fill([2 ** 40, 2]), 2 ** 40],
    ['a light submission that waited changes nothing', [[2 ** 29, 100]], 2 ** 35],
    ['a stall leaves room to work', [[2 ** 29, 1e9]], 2 ** 24],
  ])('%s', (_, timings, value) => {
    const limit = new WorkLimit();
    for (const [work, ms] of timings) limit.learn(work, ms);
    expect(limit.value).toBe(value);
  });
});

describe('an unknown driver', () => {
  test.each([
    [
      'a pipeline',
      (device) => (device.createComputePipelineAsync = () => Promise.reject(new Error('no'))),
      'gpu-failed',
    ],
    [
      'a module',
      (device) => {
        const compile = device.createShaderModule.bind(device);
        device.createShaderModule = ({ label, code }) => compile({ label, code: `${code}\nno` });
      },
      'shader-error',
    ],
  ])('that refuses %s leaves auto the CPU, and gpu an error', async (_, spoil, code) => {
    const device = await plainDevice();
    spoil(device);
    const [auto, gpu] = [await engineWith({ device }), await engineWith({ device, backend: 'gpu' })];
    expectPixels(await auto.kiln.fromPixels(source).saturate(2).pixels(), saturated);
    expect(auto.warnings).toEqual([expect.stringMatching(/ran on the CPU.*pointwise/)]);
    await expectKilnError(() => gpu.kiln.fromPixels(source).saturate(2).pixels(), code, 'pointwise');
  });

  test('that says nothing of itself is no card for auto, and works when it is asked for', async () => {
    const adapters = [{}, { info: {}, isFallbackAdapter: true }, { info: { isFallbackAdapter: true } }, { info: {} }];
    expect(adapters.map(isHardware)).toEqual([false, false, false, true]);
    const device = Object.defineProperty(await plainDevice(), 'adapterInfo', { value: undefined });
    const { kiln } = await engineWith({ device });
    expect(kiln.description).toBe('an unnamed adapter');
    expectPixels(await kiln.fromPixels(source).saturate(2).pixels(), saturated);
  });
});

describe('device memory', () => {
  /** Gives the bytes in buffers that are not destroyed, and whose labels match. */
  function watchMemory(device) {
    const alive = new Set();
    const create = device.createBuffer.bind(device);
    device.createBuffer = (descriptor) => {
      const buffer = create(descriptor);
      const destroy = buffer.destroy.bind(buffer);
      alive.add(descriptor);
      return Object.assign(buffer, { destroy: () => alive.delete(descriptor) && destroy() });
    };
    return (labels = /./) => [...alive].reduce((total, { label, size }) => total + (labels.test(label) ? size : 0), 0);
  }

  const photoOf = (kiln, side) => kiln.fromPixels({ width: side, height: side, data: new Uint8Array(4 * side * side) });

  test('does not pile up over photos of many sizes, and is given back when idle', async () => {
    const device = await plainDevice();
    const held = watchMemory(device);
    const { kiln } = await engineWith({ device }, { platform: { memoryBytes: 512 * MIB } });
    for (let i = 0; i < 18; i++) {
      const photo = photoOf(kiln, 700 + 20 * i);
      for (const width of [16, 8]) await photo.resize({ width, filter: 'nearest' }).pixels();
      // The photo, and a sixteenth of the budget each for idle buffers and for earlier photos. All come to 53 MiB.
      expect(held(/a buffer of/)).toBeLessThan((5 + 10 + 10) * MIB);
    }
    await photoOf(kiln, 1000).invert().pixels();
    await vi.waitUntil(() => held(/upload|download/) === 0, { timeout: 60_000 });
    expect(held(/a buffer of/)).toBeLessThanOrEqual(10 * MIB);
  });

  test("a small machine's budget tiles a plan, but refuses no kept result", async () => {
    const { kiln } = await engineWith({ backend: 'gpu' }, { platform: { memoryBytes: 16 * MIB } });
    expect(photoOf(kiln, 1000).invert().explain().passes[0].tiling).toMatch('in tiles');
    const kept = Array.from({ length: 12 }, () => photoOf(kiln, 512).invert().keep());
    for (const image of kept) await image.ready();
    expect([...(await kept[0].pixels()).data.subarray(-4)]).toEqual([255, 255, 255, 0]);
  });
});
